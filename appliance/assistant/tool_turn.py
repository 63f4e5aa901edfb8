"""One request to tools, the owner's or its own: from its text to a call, a question or a refusal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import UNSET

from appliance.assistant.client_calls import NoDurationError, in_clients_form
from appliance.assistant.messages import ChatRequest, Exchange, Later, Request, Response
from appliance.assistant.tool_answers import is_terse, read_answer
from appliance.assistant.tool_doubts import (
    drops_something,
    is_unprompted,
    only_acknowledges,
    repeats_unasked,
    speaks_of,
)
from appliance.assistant.tool_talks import Talks, ToolQuestion
from appliance.assistant.toolbox import Toolbox
from appliance.assistant.trace import Trace
from appliance.decide.general.decision import ToolDecision
from appliance.home.home import Layout
from appliance.language.replies import language_of
from appliance.language.text import Language
from appliance.language.tool_replies import ToolReplies
from appliance.tools import Call, Tool, ToolError, parse_tool, validate

Outcome = Response | Later


@dataclass
class ToolTurn:
    """A method gives None where the sentence is not for tools."""

    request: Request
    trace: Trace
    toolbox: Toolbox
    talks: Talks
    layout: Layout
    default_language: Language

    def __post_init__(self) -> None:
        request = self.request
        self._talk = self.talks.recall(request.session)
        self._is_clients = request.tools is not None
        self._must_call = isinstance(request, ChatRequest) and request.must_call
        self._session = None if request.dry_run else request.session  # what it may write to
        self.talks.close_question(self._session)
        default = self._talk.question.language if self._talk.question else self.default_language
        self.replies = ToolReplies(language_of(request.text, request.language, default))

    @property
    def follows_a_call(self) -> bool:
        return bool(self._history())

    def with_own_tools(self) -> Outcome:
        request = self.request
        try:
            tools = _parse_tools(request)
        except ToolError as error:
            return Response(status="error", reason="bad_request", text=f"The {error}.")
        question = self._talk.question
        is_open = question and self._talk.is_clients and question.decision.tool in tools
        if is_open and (outcome := self.answer(tools)):
            return outcome
        history = request.history if isinstance(request, ChatRequest) else self._history()
        decision = self.trace.choose_tool(request.text, tools, history, {}, must_call=self._must_call)
        is_doubtful = self._is_stray_answer(decision)
        outcome = self._settle(decision, request.text, is_doubtful=is_doubtful, is_confirmed=self._must_call)
        text = self.replies.say("no_tool")
        return outcome or Response(status="declined", reason="off_topic", text=text, confidence=decision.confidence)

    def before_the_home(self, text: str) -> Outcome | None:
        """The owner's own example is a surer guide than the home's model, which has never heard of the tool."""
        if example := self.toolbox.example(text):
            return self._settle(example, text, is_doubtful=False)
        return self.with_owners_tools(text) if self.toolbox.resembles_example(text) else None

    def with_owners_tools(self, text: str, *, rival: float | None = None, is_partial: bool = False) -> Outcome | None:
        """`rival` is the confidence of the home's guess, if it has one. `is_partial` if more was asked for."""
        toolbox = self.toolbox
        decision = self.trace.choose_tool(text, toolbox.tools, self._history(), toolbox.examples, must_call=False)
        if not decision.call or (rival is not None and decision.confidence <= rival):
            return None
        entry = toolbox.by_name[decision.call.name]
        if only_acknowledges(text, entry.tool, self._last_call()):
            return None
        is_doubtful = (
            rival is not None
            or drops_something(text, decision.call, entry)
            or is_unprompted(text, decision.call, entry)
            or repeats_unasked(text, decision.call, self._history())
            or self._is_stray_answer(decision)
        )
        return self._settle(decision, text, is_doubtful=is_partial or (is_doubtful and not entry.read_only))

    def answer(self, tools: Sequence[Tool] = ()) -> Outcome | None:
        """Takes the text as the answer to the open question, unless it is a new request. `tools` are a client's."""
        question, text = self._talk.question, self.request.text
        if not question or (not self._is_clients and self.toolbox.resembles_example(text)):
            return None
        tools = tools or self.toolbox.tools
        answer = read_answer(text, question, self.trace, self.layout, tools, is_clients=self._talk.is_clients)
        if not answer:
            return None
        if not answer.decision:
            return Response(status="declined", reason="cancelled", text=self.replies.common.say("cancelled"))
        self._is_clients, is_changed = self._talk.is_clients, answer.decision.call != question.decision.call
        return self._settle(
            answer.decision,
            f"{question.said} {text}" if is_changed else question.said,
            is_doubtful=question.is_doubtful or answer.is_doubtful,
            is_confirmed=answer.is_confirmed or (is_changed and self._must_call),
            is_repeated=answer.is_unread,
        )

    def _is_stray_answer(self, decision: ToolDecision) -> bool:
        """Whether what did not pass as an answer comes back as a new request, for a tool that it does not speak of."""
        question, tool = self._talk.question, decision.tool
        if not question or not tool or speaks_of(self.request.text, tool):
            return False
        return tool == question.decision.tool or is_terse(self.request.text)

    def _last_call(self) -> Call | None:
        """Made, or refused for its range."""
        question, history = self._talk.question, self._history()
        return question.decision.call if question else history[-1].call if history else None

    def _history(self) -> Sequence[Exchange]:
        return self._talk.history if self._talk.is_clients == self._is_clients else ()

    def _settle(
        self,
        decision: ToolDecision,
        said: str,
        *,
        is_doubtful: bool,
        is_confirmed: bool = False,
        is_repeated: bool = False,
    ) -> Outcome | None:
        call, tool, parameter, replies = decision.call, decision.tool, decision.parameter, self.replies
        if not call or not tool:
            return None
        question = ToolQuestion(decision, "missing_value", is_doubtful, said, replies.language, is_repeated)
        if parameter and decision.outcome == "out_of_range":
            # Nothing is asked, but "50, then" is what follows.
            self.talks.ask(self._session, replace(question, reason="out_of_range"), is_clients=self._is_clients)
            text = replies.out_of_range(tool.name, parameter)
            return Response(status="declined", reason="out_of_range", text=text, confidence=decision.confidence)
        if parameter and decision.outcome == "missing_value":
            return self._ask(question, replies.ask_for(tool.name, parameter))
        validate(tool, call)  # whoever decided it: nothing reaches a topic by another way
        is_unsure = is_doubtful or decision.outcome == "unsure"
        owned = None if self._is_clients else self.toolbox.by_name[call.name]
        if not is_confirmed and (is_unsure or (owned and owned.confirm)):
            reason = "unsure" if is_unsure else "confirm"
            is_untimely = is_unsure and owned and drops_something(said, call, owned)
            text = replies.say("unsure_of_time" if is_untimely else reason, call=replies.call(call))
            return self._ask(replace(question, reason=reason), text)
        return self._carry_out(tool, call, said, decision.confidence)

    def _ask(self, question: ToolQuestion, text: str) -> Response:
        self.talks.ask(self._session, question, is_clients=self._is_clients)
        return Response(status="question", reason=question.reason, text=text, confidence=question.decision.confidence)

    def _carry_out(self, tool: Tool, call: Call, said: str, confidence: float) -> Outcome:
        def remember(response: Response) -> Response:
            response.confidence = confidence
            if response.status != "error":
                result = None if response.result is UNSET else response.result
                self.talks.add(self._session, Exchange(said, call, result), is_clients=self._is_clients)
            return response

        if self._is_clients:
            try:
                calls = [in_clients_form(tool, call)]
            except NoDurationError:
                return Response(status="declined", reason="unsupported", text=self.replies.common.say("unsupported"))
            text = self.replies.say("call", call=self.replies.call(call))
            return remember(Response(status="call", text=text, calls=calls))
        outcome = self.toolbox.run(call, self.replies, dry_run=self.request.dry_run)
        return remember(outcome) if isinstance(outcome, Response) else lambda: remember(outcome())


def _parse_tools(request: Request) -> list[Tool]:
    tools = [parse_tool(definition) for definition in request.tools or ()]
    for name, count in Counter(tool.name for tool in tools).items():
        if count > 1:
            raise ToolError(name, "is defined more than once")
    return tools
