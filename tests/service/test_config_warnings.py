import json

import pytest
from owner_config import OWNER

from appliance.cli.main import main
from appliance.config import find_warnings, parse


def sign(keys="", schema='{ type = "integer" }'):
    topic = "" if keys.startswith("topic") else 'topic = "sign/set"'
    return f'[[tools]]\nname = "sign"\n{topic}\n{keys}\n[tools.parameters]\nrequired = ["n"]\nproperties.n = {schema}\n'


@pytest.mark.parametrize(
    ("text", "beginnings"),
    [
        (sign('payload = "N {n:03d} { n }"'), ["`payload` holds {n:03d}, which is left", "`payload` holds { n },"]),
        (sign('reply = "It shows {n:.1f}"'), ["`reply` holds {n:.1f},"]),
        (sign('result_topic = "assistant/response"'), ["`result_topic` is the service's own assistant/response"]),
        (sign('topic = "assistant/status"'), ["`topic` is the service's own assistant/status"]),
        (sign('topic = "sign/{n}"', '{ type = ["integer", "number"] }'), ["`n` has several types, and only integer"]),
        (sign("", '{ type = "string", format = "duration" }'), ["`n` is sent as it was said"]),
        (sign('payload = "{n}"', '{ type = ["integer", "null"] }'), []),
        (sign("payload = '{ \"n\": {n} }'"), []),
        (sign('payload = "{n: {n}} {mode: 1}"'), []),
        (OWNER, []),
    ],
)
def test_a_likely_mistake_loads_with_a_warning(text, beginnings):
    for warning, beginning in zip(find_warnings(parse(text)), beginnings, strict=True):
        assert warning.startswith(f"tools[0] (sign): {beginning}")


def test_check_and_info_show_a_warning(serve, capsys):
    box = serve(sign('payload = "{ n }"'))
    warning = "tools[0] (sign): `payload` holds { n }, which is left as written; only {n} is filled in."
    assert main(["check", str(box.config)]) == 0
    assert f"Warning: {warning}\n" in capsys.readouterr().out
    assert json.loads(box.client.next("assistant/info").payload)["warnings"] == [warning]
