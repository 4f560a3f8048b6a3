# All that the other packages may use of `playspec.spec`, beyond its public names.

from ._analysis import (
    CURRENT as CURRENT,
    SECTIONS as SECTIONS,
    SETUP as SETUP,
    Analysis as Analysis,
    Owner as Owner,
    Site as Site,
    children as children,
    owners_in as owners_in,
    place_root as place_root,
    places_written as places_written,
    rewrite as rewrite,
    rewrite_code as rewrite_code,
    rewrite_parts as rewrite_parts,
    routine_called as routine_called,
    sites as sites,
    walk as walk,
)
from ._analysis.odds import (
    GENERATOR_STATES as GENERATOR_STATES,
    UNEVEN_HINT as UNEVEN_HINT,
    draws_in as draws_in,
    uneven as uneven,
)
from ._analysis.sections import code_of as code_of
from ._check.signatures import (
    BUILTINS as BUILTINS,
    DRAWS as DRAWS,
    LIST_METHODS as LIST_METHODS,
    Form as Form,
)
from ._components import components as components
from ._convert import convert as convert
from ._edits import (
    KINDS as KINDS,
    Catalogue as Catalogue,
    Edit as Edit,
    RowNeeded as RowNeeded,
    Switched as Switched,
    edits_of as edits_of,
    only_play as only_play,
    with_cell_params as with_cell_params,
    with_cells as with_cells,
    with_run_metrics as with_run_metrics,
    without_row as without_row,
    without_rule as without_rule,
)
from ._edits.edit import Kind as Kind
from ._files import (
    PART_SUFFIXES as PART_SUFFIXES,
    SHEET_SUFFIXES as SHEET_SUFFIXES,
    FilePath as FilePath,
    file_error as file_error,
    json_value as json_value,
    read_bytes as read_bytes,
    read_text as read_text,
    spare_spec as spare_spec,
    unlinked as unlinked,
    write_atomic as write_atomic,
)
from ._flatten import flatten as flatten
from ._hints import (
    clipped as clipped,
    did_you_mean as did_you_mean,
    listed as listed,
    plural as plural,
    suggest as suggest,
)
from ._json import parse_json as parse_json
from ._lazy import names_in_stub as names_in_stub
from ._limits import (
    MAX_FILE_BYTES as MAX_FILE_BYTES,
    MAX_INT as MAX_INT,
    MAX_LENGTH as MAX_LENGTH,
    MAX_METRIC_RANGE as MAX_METRIC_RANGE,
    MAX_NESTING as MAX_NESTING,
    deep_recursion as deep_recursion,
)
from ._load import (
    SPEC_FILE as SPEC_FILE,
    load_data as load_data,
    load_file as load_file,
    load_from as load_from,
    load_partly as load_partly,
    spec_file as spec_file,
)
from ._model import code as code, sections as sections, types as types
from ._model.code import Expr as Expr, Formula as Formula
from ._model.frozen import Frozen as Frozen
from ._model.sections import (
    Chooses as Chooses,
    Expect as Expect,
    Metric as Metric,
    Param as Param,
    Scenario as Scenario,
    Target as Target,
    Verb as Verb,
    VerbArgument as VerbArgument,
)
from ._model.spec import CheckedSpec as CheckedSpec, Spec as Spec
from ._model.types import (
    BOOL as BOOL,
    INT as INT,
    ListType as ListType,
    RowType as RowType,
    Type as Type,
)
from ._play import parse_play as parse_play
from ._play.forms import FORMS as FORMS, KEYWORDS as KEYWORDS
from ._play.lines import CLOSERS as CLOSERS
from ._play.text import TOKEN as TOKEN
from ._project import ProjectReader as ProjectReader, git_root as git_root
from ._render import printable as printable, printable_lines as printable_lines
from ._report import Report as Report, Search as Search
from ._schema import SCHEMA_PATH as SCHEMA_PATH
from ._schema.definition import SPEC as SPEC
from ._settings import setting_problem as setting_problem
from ._sources import (
    Location as Location,
    Node as Node,
    SourceFile as SourceFile,
    Sources as Sources,
    pointer as pointer,
)
from ._spans import (
    Position as Position,
    definition_of as definition_of,
    name_span as name_span,
    site_at as site_at,
)
from ._spelling import spell as spell
from ._syntax.tokens import RESERVED as RESERVED
