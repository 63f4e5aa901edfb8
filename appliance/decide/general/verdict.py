"""The last word on a call: whether it is made, asked about, or lacks a value."""

from typing import Any

from msgspec.structs import replace

from appliance.decide.general.amounts import changes_as_levels, copies_a_count, drops_a_part, keeps_other_unit
from appliance.decide.general.bounds import crosses_a_bound
from appliance.decide.general.circles import circle_amounts
from appliance.decide.general.copies import cuts_a_bracket
from appliance.decide.general.corrections import ignores_correction, is_taken_back
from appliance.decide.general.currencies import keeps_other_currency
from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.ends import runs_backwards
from appliance.decide.general.flags import keeps_refused_flag
from appliance.decide.general.follow_ups import amends_a_done_call, carried_over, says_more_than_a_follow_up
from appliance.decide.general.iso_codes import doubles_a_code
from appliance.decide.general.labels import sets_unlisted_code
from appliance.decide.general.misfits import (
    picks_a_weaker_value,
    picks_another_number,
    picks_from_a_rough_number,
    rounds_a_number,
)
from appliance.decide.general.opposites import compares_the_other_way, leaves_out_what_was_asked
from appliance.decide.general.parties import whole_parties
from appliance.decide.general.paths import drops_a_folder, drops_a_port, invents_a_host
from appliance.decide.general.periods import ignores_period
from appliance.decide.general.pieces import keeps_a_piece
from appliance.decide.general.places import misplaces_a_town
from appliance.decide.general.ranges import filled_ranges
from appliance.decide.general.rehearsals import rehearsal_flags
from appliance.decide.general.replacements import replacements
from appliance.decide.general.results import amounts_as_before, borrows_a_name, borrows_an_amount, picks_a_record
from appliance.decide.general.rivals import acts_on_one_of_two, picks_against_words
from appliance.decide.general.runs import misreads_a_run
from appliance.decide.general.said import Said
from appliance.decide.general.sets import misreads_set
from appliance.decide.general.signs import goes_the_other_way
from appliance.decide.general.slips import (
    cuts_off_a_number,
    doubles_a_number,
    doubles_a_text,
    drops_a_number,
    drops_a_time,
    omits_a_choice,
    repeats_an_item,
    skips_an_item,
)
from appliance.decide.general.swaps import holds_anothers_number, misplaces_a_duration, misplaces_a_measure
from appliance.decide.general.switches import switches_the_other_way
from appliance.tools import Call, InvalidCallError, Tool, validate

_CHOICES = (
    carried_over,
    amounts_as_before,
    rehearsal_flags,
    filled_ranges,
    whole_parties,
    circle_amounts,
    replacements,
)
_DOUBTS = (
    ignores_correction,
    is_taken_back,
    keeps_a_piece,
    rounds_a_number,
    picks_another_number,
    misreads_a_run,
    keeps_other_unit,
    drops_a_part,
    copies_a_count,
    misreads_set,
    picks_against_words,
    acts_on_one_of_two,
    keeps_refused_flag,
    switches_the_other_way,
    crosses_a_bound,
    goes_the_other_way,
    compares_the_other_way,
    leaves_out_what_was_asked,
    drops_a_folder,
    drops_a_port,
    invents_a_host,
    cuts_a_bracket,
    sets_unlisted_code,
    ignores_period,
    drops_a_time,
    drops_a_number,
    cuts_off_a_number,
    doubles_a_number,
    omits_a_choice,
    misplaces_a_measure,
    holds_anothers_number,
    misplaces_a_duration,
    repeats_an_item,
    doubles_a_text,
    skips_an_item,
    doubles_a_code,
    misplaces_a_town,
    borrows_an_amount,
    borrows_a_name,
    picks_a_record,
    says_more_than_a_follow_up,
    amends_a_done_call,
    picks_a_weaker_value,
    picks_from_a_rough_number,
    keeps_other_currency,
)


def judge(decision: ToolDecision, tool: Tool, arguments: dict[str, Any], said: Said) -> ToolDecision:
    """Holds a call as a whole against the request, or against the answer that completes it."""
    # Only the user knows the level that a change leads to, so it is asked for.
    changes = changes_as_levels(tool, arguments, said)
    arguments = {name: value for name, value in arguments.items() if all(name != p.name for p in changes)}
    # Code has chosen these and not the model, so the user must agree.
    replaced = {name: value for choose in _CHOICES for name, value in choose(tool, arguments, said).items()}
    arguments |= replaced
    doubtful = (
        decision.doubtful
        or bool(replaced)
        or not all(parameter.required for parameter in changes)
        or runs_backwards(tool, arguments)
        or any(doubt(tool, arguments, said) for doubt in _DOUBTS)
    )
    return conclude(replace(decision, doubtful=doubtful), tool, arguments)


def conclude(decision: ToolDecision, tool: Tool, arguments: dict[str, Any]) -> ToolDecision:
    """Every call leaves by this way, so none is invalid."""
    call = Call(tool.name, arguments)
    try:
        validate(tool, call)
    except InvalidCallError as error:
        parameter = next((parameter for parameter in tool.parameters if parameter.name == error.parameter), None)
        if parameter is None:
            raise  # only an example can name a parameter that the tool lacks
        if error.out_of_range:
            return replace(decision, outcome="out_of_range", call=call, parameter=parameter)
        known = {name: value for name, value in arguments.items() if name != parameter.name}
        return replace(decision, outcome="missing_value", call=Call(tool.name, known), parameter=parameter)
    return replace(decision, outcome="unsure" if decision.doubtful else "call", call=call, parameter=None)
