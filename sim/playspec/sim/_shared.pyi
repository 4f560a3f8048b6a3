# All that the other packages may use of `playspec.sim`, beyond its public names.

from ._actions import action_text as action_text
from ._bots import (
    SEARCH_HINT as SEARCH_HINT,
    chooser as chooser,
    names_in as names_in,
    players_of as players_of,
    playouts_of as playouts_of,
    policy_flags as policy_flags,
    policy_label as policy_label,
    request_keys as request_keys,
    require_count as require_count,
    searches as searches,
)
from ._chance import Item as Item, Source as Source, SourcedStream as SourcedStream
from ._export import export_python as export_python
from ._forced import ForcedDraws as ForcedDraws, ScenarioFailed as ScenarioFailed
from ._host import Session as Session
from ._interpreter.order import contested as contested, rules_of as rules_of
from ._interpreter.quirks import QUIRKS as QUIRKS, RULES as RULES, Form as Form
from ._interpreter.recorder import Line as Line, Recorder as Recorder
from ._interpreter.switches import QuirkyInterpreter as QuirkyInterpreter, Switch as Switch
from ._machine import Machine as Machine
from ._measure import find_target as find_target, measure as measure
from ._observer import Observer as Observer
from ._program import (
    bind as bind,
    blueprint_of as blueprint_of,
    check_bindings as check_bindings,
    metrics_of as metrics_of,
    reachable_lines as reachable_lines,
    seats_of as seats_of,
    settings_checked as settings_checked,
)
from ._protocol import (
    Batch as Batch,
    BatchRequest as BatchRequest,
    Frame as Frame,
    LoadRequest as LoadRequest,
    MeasuredAccount as MeasuredAccount,
    Measurement as Measurement,
    MeasureRequest as MeasureRequest,
    Message as Message,
    Page as Page,
    Playing as Playing,
    Request as Request,
    Run as Run,
    ScenarioResult as ScenarioResult,
    Scenarios as Scenarios,
    ScenariosRequest as ScenariosRequest,
    Trace as Trace,
    TraceRequest as TraceRequest,
    fault_of as fault_of,
)
from ._runs import batch as batch, replay as replay, trace as trace
from ._runtime.actions import write_action as write_action
from ._runtime.canonical import (
    MAX_INT as MAX_INT,
    Action as Action,
    Json as Json,
    canonical as canonical,
)
from ._runtime.draws import BadDraw as BadDraw, Dealer as Dealer
from ._runtime.errors import (
    Fault as Fault,
    GaveUp as GaveUp,
    SettingError as SettingError,
    Trap as Trap,
)
from ._runtime.machine import (
    MAX_STEPS as MAX_STEPS,
    CompiledMachine as CompiledMachine,
    Moment as Moment,
    Players as Players,
)
from ._runtime.port import (
    ABILITIES as ABILITIES,
    glimpse as glimpse,
    legal_or_none as legal_or_none,
)
from ._runtime.rules import Blueprint as Blueprint
from ._runtime.saves import (
    REPLAY_FORMAT as REPLAY_FORMAT,
    read_header as read_header,
    read_save as read_save,
    take_given as take_given,
    write_given as write_given,
    write_save as write_save,
)
from ._runtime.settings import all_params as all_params, unknown as unknown
from ._runtime.showing import shown_event as shown_event
from ._runtime.streams import (
    MODULUS as MODULUS,
    Stream as Stream,
    batch_seed as batch_seed,
    first_position as first_position,
    mixed as mixed,
    total_weight as total_weight,
)
from ._runtime.watch import Exhausted as Exhausted, memory_in_use as memory_in_use
from ._scenarios import (
    ScenarioPlay as ScenarioPlay,
    machine_after as machine_after,
    run_scenarios as run_scenarios,
)
from ._sizes import Sizes as Sizes
from ._stored import (
    OtherFile as OtherFile,
    StoredReplay as StoredReplay,
    read_replay as read_replay,
    read_save_file as read_save_file,
    replay_text as replay_text,
    stored_json as stored_json,
)
from ._table_checks import ChecksFailed as ChecksFailed
