"""Routes a request: to the home, then to the owner's tools, then to a larger model. One thread calls it."""

import time
from collections.abc import Callable

from appliance.assistant.acting import carry_out, halted
from appliance.assistant.answers import Reader
from appliance.assistant.doubts import CONFIDENCE_FLOOR
from appliance.assistant.halts import Halt
from appliance.assistant.journal import Entry, entry_of
from appliance.assistant.messages import Event, Later, Request, Response
from appliance.assistant.plan import Planner
from appliance.assistant.sayings import saying
from appliance.assistant.schedule import Schedule
from appliance.assistant.second_resort import Fallback, ask_larger_model
from appliance.assistant.sessions import Question, Session, Sessions
from appliance.assistant.targets import Setting
from appliance.assistant.timers import Timers
from appliance.assistant.tool_talks import Talks
from appliance.assistant.tool_turn import Outcome, ToolTurn
from appliance.assistant.toolbox import Results, Toolbox
from appliance.assistant.trace import ToolDecider, Trace
from appliance.assistant.turn import Decider, Turn
from appliance.config import Config
from appliance.home.device import Actuator
from appliance.home.glossary import glossary_of
from appliance.home.home import Home
from appliance.language.replies import Replies, language_of

_NOT_THE_HOMES = ("off_topic", "unknown_target", "unsupported")


class Assistant:
    """`tool_decider` is called only once a request needs it. `record` gets each request's entry, on any thread."""

    def __init__(
        self,
        config: Config,
        home: Home,
        actuator: Actuator,
        decider: Decider,
        *,
        tool_decider: Callable[[], ToolDecider] | None = None,
        results: Results | None = None,
        fallback: Fallback | None = None,
        record: Callable[[Entry], None] | None = None,
        masked: bool = True,
    ) -> None:
        self._config, self._home, self._actuator, self._decider = config, home, actuator, decider
        self._tool_decider, self._fallback, self._record, self._masked = tool_decider, fallback, record, masked
        self._sessions, self._talks = Sessions(), Talks()
        self._timers = Timers(config.state_dir / "timers.json")
        self._schedule = Schedule(self._timers, home, actuator)
        self._toolbox = Toolbox(config.tools, actuator, results)
        self._routines = {saying(said): list(routine.do) for routine in config.routines for said in routine.say}

    def seconds_until_due(self) -> float | None:
        return self._schedule.seconds_until_due()

    def run_due(self) -> list[Event]:
        return self._schedule.run_due()

    def handle(self, request: Request) -> Response:
        outcome = self.start(request)
        return outcome if isinstance(outcome, Response) else outcome()

    def start(self, request: Request) -> Response | Later:
        """Does all that needs the model. A wait for a tool's result or the larger model is left to the caller."""
        began, trace = time.monotonic(), Trace(self._decider, self._tool_decider, self._masked)

        def finish(response: Response) -> Response:
            response.id, response.session = request.id, request.session
            if response.confidence is None:
                response.confidence = min((r.confidence for r in trace.readings if r.by == "home"), default=1)
            response.confidence = round(response.confidence, 3)
            if request.dry_run:
                response.dry_run = True
            if self._record:
                self._record(entry_of(request, response, trace.readings, time.monotonic() - began))
            return response

        try:
            outcome = self._route(request, trace)
        except Exception as error:
            finish(Response(status="error", reason="internal", text=type(error).__name__))
            raise
        return finish(outcome) if isinstance(outcome, Response) else lambda: finish(outcome())

    def _route(self, request: Request, trace: Trace) -> Outcome:
        session = self._sessions.recall(request.session)
        # Unless the home takes this request, its question closes and "it" must not fall back on an older device.
        self._remember(request, Session())
        tools = ToolTurn(request, trace, self._toolbox, self._talks, self._home.layout, self._config.language)
        if request.tools is not None:
            return tools.with_own_tools()
        if routine := self._routines.get(saying(request.text)):
            session = Session()  # a routine's sentences are never answers
        elif outcome := tools.answer():
            return outcome
        sentences = routine or [request.text]
        if len(sentences) == 1 and (outcome := tools.before_the_home(sentences[0])):
            return outcome
        turn = self._begin(request, trace, session)
        try:
            question = turn.read(sentences)
        except Halt as halt:
            return self._after_halt(request, turn, halt, tools, sentences) or halted(turn, halt, [])
        rival = _confidence_to_beat(turn, question, follows_a_call=tools.follows_a_call)
        if rival is not None and (outcome := tools.with_owners_tools(sentences[0], rival=rival)):
            return outcome
        if question:
            self._remember(request, turn.remembered(question))
            return Response(status="question", reason=question.reason, text=question.text)
        response, is_complete = carry_out(turn, self._actuator, dry_run=request.dry_run)
        if is_complete:
            self._remember(request, turn.remembered(None))
        return response

    def _after_halt(
        self, request: Request, turn: Turn, halt: Halt, tools: ToolTurn, sentences: list[str]
    ) -> Outcome | None:
        if not _is_new_request(turn) or turn.decisions[0].malformed:
            return None
        decision = turn.decisions[0]
        if halt.reason not in _NOT_THE_HOMES:
            return tools.with_owners_tools(sentences[0], rival=decision.confidence) if _is_guess(turn, None) else None
        if outcome := tools.with_owners_tools(sentences[0], is_partial=len(decision.intents) > 1):
            return outcome
        if self._fallback and halt.reason == "off_topic" and sentences == [request.text]:
            return ask_larger_model(self._fallback, request, tools.replies)
        return None

    def _begin(self, request: Request, trace: Trace, session: Session) -> Turn:
        config, glossary = self._config, glossary_of(self._home.layout)
        replies = Replies(language_of(request.text, request.language, config.language))
        reader = Reader(self._home, replies, f"°{config.temperature_unit}" if config.temperature_unit else None)
        setting = Setting(self._home, glossary, glossary.area_named(request.area), session.devices)
        planner = Planner(setting, reader, self._actuator, config.safety.confirm, request.session)
        return Turn(trace, planner, self._timers, session)

    def _remember(self, request: Request, session: Session) -> None:
        if not request.dry_run:
            self._sessions.keep(request.session, session)


def _is_new_request(turn: Turn) -> bool:
    """One sentence, and not a yes, a no or an answer: unless nothing was asked and the model only guesses so."""
    if len(turn.decisions) != 1:
        return False
    is_answer = all(intent.verb in ("confirm", "cancel", "answer") for intent in turn.decisions[0].intents)
    return not is_answer or (not turn.session.question and _is_guess(turn, None))


def _confidence_to_beat(turn: Turn, question: Question | None, *, follows_a_call: bool) -> float | None:
    """None unless the tools may know better than the home."""
    if not _is_new_request(turn):
        return None
    # The home has no device for "and 12 too", but the tool that was just called may take it.
    if follows_a_call and question and question.asked == "choose" and not question.options:
        return 0
    return turn.decisions[0].confidence if _is_guess(turn, question) else None


def _is_guess(turn: Turn, question: Question | None) -> bool:
    is_unsure = question is not None and (question.reason == "unsure" or question.is_doubtful)
    return is_unsure or turn.decisions[0].confidence < CONFIDENCE_FLOOR
