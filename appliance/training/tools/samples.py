"""What the tools adapter reads and writes, for the INT4 weights to be fitted to."""

from random import Random

from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.decide.general.template import TunedTemplate
from appliance.model.tokenizer import Tokenizer
from appliance.training.tools.toolsets import read_families

_TOOLS = 26


def samples(tokenizer: Tokenizer, seed: int) -> list[list[int]]:
    """Each is one tool, two of its calls, and a request that it declines."""
    random, template, texts = Random(seed), TunedTemplate(tokenizer), []
    families = read_families("broad") + read_families("hard")
    for entry in random.sample([entry for family in families for entry in family], _TOOLS):
        tokens = template.system([template.definition(entry.tool)])
        for request in [*random.sample(entry.calls, 2), *entry.declines[:1]]:
            text = with_notes(Said(request.text, request.today), [entry.tool])
            tokens += template.user(text) + template.call(request.call) if request.call else template.ask(text)
        texts.append(tokens)
    return texts
