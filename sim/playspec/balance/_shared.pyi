# All that the other packages may use of `playspec.balance`, beyond its public names.

from ._estimate import estimate as estimate
from ._exact.explore import explore as explore
from ._exact.limits import DEFAULT as DEFAULT, Limits as Limits, TooLarge as TooLarge
from ._exact.solution import MOVES_IN_JSON as MOVES_IN_JSON
from ._exact.solve import Question as Question, solve as solve
from ._exact.targets import within_target as within_target
from ._knobs import split as split
from ._render import wording as wording
from ._render.exploration import (
    exploration_csv as exploration_csv,
    exploration_lines as exploration_lines,
)
from ._render.simulation import (
    estimate_text as estimate_text,
    simulation_csv as simulation_csv,
    simulation_text as simulation_text,
)
from ._render.solution import (
    cautions as cautions,
    solution_csv as solution_csv,
    solution_lines as solution_lines,
)
from ._render.sweep import sweep_csv as sweep_csv, sweep_text as sweep_text
from ._render.table import Table as Table
from ._render.templates import templates_in as templates_in
from ._render.wording import (
    doubts as doubts,
    is_known_miss as is_known_miss,
    plural as plural,
    verdict_sentence as verdict_sentence,
)
from ._report.checklist import checklist as checklist, item as item
from ._report.gather import gather as gather
from ._report.page import left_out as left_out, report_page as report_page
from ._results import Result as Result
from ._sampling.chunks import Chunk as Chunk, Job as Job, runs_of as runs_of
from ._sampling.sampler import Sampler as Sampler
from ._setting import Setting as Setting
from ._simulate import Extras as Extras, simulate as simulate
from ._statistics import Z as Z, is_rate as is_rate, student as student
from ._sweep.axes import read_axes as read_axes
from ._sweep.bench import Bench as Bench
from ._sweep.goal import sweep_goal as sweep_goal
from ._sweep.grid import sweep_grid as sweep_grid
from ._sweep.mechanics import sweep_mechanics as sweep_mechanics
from ._sweep.sensitivity import sweep_sensitivity as sweep_sensitivity
from ._targets import (
    Trial as Trial,
    fails as fails,
    is_news as is_news,
    judge_targets as judge_targets,
    setting_of as setting_of,
)
from ._variants import focused as focused
