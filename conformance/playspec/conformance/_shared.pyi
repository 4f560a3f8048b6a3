# All that the other packages may use of `playspec.conformance`, beyond its public names.

from ._cases import (
    all_policies as all_policies,
    knows_policy as knows_policy,
    make_case as make_case,
    resolve_policy as resolve_policy,
)
from ._check.plan import Options as Options, make_plan as make_plan, spec_argument as spec_argument
from ._check.readiness import checked_items as checked_items
from ._check.runner import check as check
from ._compare.pair import (
    DEFAULT_MAX_STEPS as DEFAULT_MAX_STEPS,
    Pairing as Pairing,
    compare_ports as compare_ports,
)
from ._diff.effects import DiffOptions as DiffOptions, diff_specs as diff_specs
from ._exports import Export as Export
from ._findings import Params as Params, Report as Report
from ._hosts.builtin import open_builtin as open_builtin
from ._hosts.pool import Port as Port
from ._mutate import hold_witnesses as hold_witnesses, mutate as mutate
from ._project.config import (
    Config as Config,
    port_command as port_command,
    port_name as port_name,
    read_config as read_config,
)
from ._project.exports import exports_around as exports_around
from ._project.lock import (
    LockOptions as LockOptions,
    read_lock as read_lock,
    write_lock as write_lock,
)
from ._project.lock_changes import weaknesses as weaknesses
from ._project.lock_file import runs_path as runs_path
from ._project.paths import (
    confined as confined,
    load_checked as load_checked,
    lock_path as lock_path,
    shortest as shortest,
)
from ._project.revisions import load_version as load_version
from ._project.survey import (
    files_read as files_read,
    is_spec as is_spec,
    specs_reading as specs_reading,
)
from ._record import RECORDED_SEEDS as RECORDED_SEEDS, record as record
from ._render import github as github
from ._render.data import comparison_json as comparison_json, report_json as report_json
from ._render.diff import (
    diff_json as diff_json,
    diff_markdown as diff_markdown,
    diff_text as diff_text,
)
from ._render.junit import junit_xml as junit_xml
from ._render.logs import (
    verification_json as verification_json,
    verification_lines as verification_lines,
)
from ._render.mutation import (
    mutation_json as mutation_json,
    mutation_text as mutation_text,
    score as score,
)
from ._render.page import html_page as html_page
from ._render.terminal import report_lines as report_lines
from ._run import running as running
from ._run.running import Played as Played
from ._run.story import (
    questions_text as questions_text,
    step_lines as step_lines,
    steps_of as steps_of,
)
from ._seeds import DEFAULT_SEEDS as DEFAULT_SEEDS, MAX_SEED as MAX_SEED, Seeds as Seeds
from ._starter import copy_example as copy_example, write_starter as write_starter
from ._verify import verify as verify
