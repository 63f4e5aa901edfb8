import pytest
from mqtt_helpers import Observer
from msgspec.structs import replace
from owner_config import OWNER
from scripted_deciders import HomeScript, ToolScript, on

from appliance.cli import evaluate
from appliance.cli.main import main
from appliance.decide.home import Decision
from appliance.home.intent import Intent
from appliance.language.quantities import Quantity

SCRIPT = {
    "lamp on": [on("lamp")],
    "soon": [replace(on("lamp"), after=Quantity(0, 0, 5, "seconds"))],
    "unlock": [on("door", "unlock")],
    "locked?": [on("door", "get_state")],
    "garbled": Decision([Intent(verb="decline", reason="unsupported")], 0.1, '[{"name":"tur', malformed=True),
    "twice": Decision([on("lamp")], 1.0, "first\nsecond"),
}
LAMP_ON = 'commands.lamp.state = "ON"'


@pytest.fixture
def score(tmp_path, mosquitto, monkeypatch, capsys):
    config, cases = tmp_path / "appliance.toml", tmp_path / "cases.toml"
    config.write_text(f'state_dir = "state"\nmqtt.port = {mosquitto.port}\n{OWNER}', "utf-8")

    def score(*written, options=()):
        def load(config, *, masked):
            assert masked == ("--no-mask" not in options)
            return HomeScript(SCRIPT), ToolScript

        monkeypatch.setattr(evaluate, "load_deciders", load)
        cases.write_text("".join(f"[[cases]]\n{case}\n" for case in written), "utf-8-sig", newline="\r\n")
        status = main(["eval", "--config", str(config), str(cases), *options])
        printed = capsys.readouterr()
        return status, " ".join((printed.out + printed.err).split())

    return score


def test_correct_cases_pass_and_nothing_is_sent_or_stored(score, mosquitto, tmp_path):
    with Observer(mosquitto.port) as observer:
        observer.publish("home/door", {"state": "UNLOCKED"}, retain=True)
        observer.listen()
        status, printed = score(
            f'say = "lamp on"\narea = "den"\n{LAMP_ON}',
            'say = ["unlock", "yes"]\ncommands.door = {}',
            'say = "unlock"\nreason = "confirm"',
            'say = "yes"\nstatus = "declined"',
            'say = "locked?"\nreply = "Unlocked"',
            'say = "soon"\nstatus = "scheduled"',
            'say = "feed_cat grams=5"\ncommands.feed_cat = "FEED 5"',
            'say = "find_contact name=Alex"\ncommands.find_contact.name = "Alex"',
        )
        observer.sync()
    assert status == 0 and "correct 8 of 8 100.0%" in printed and "over 9 sentences" in printed
    assert [message.topic for message in observer.heard] == ["home/door"]
    assert not (tmp_path / "state").exists()


def test_failures_are_shown_and_counted_by_kind(score, mosquitto):
    mosquitto.stop()
    status, printed = score(
        'say = "lamp on"\ncommands.lamp.state = "OFF"',
        'say = "lamp on"\nstatus = "declined"',
        f'say = "soon"\n{LAMP_ON}',
        'say = "unlock"\ncommands.door = {}',
        f'say = "garbled"\n{LAMP_ON}',
        options=["--no-mask"],
    )
    assert status == 1 and "Only declared devices are used" in printed
    for figure in ("correct 0 of 5", "wrong 3 of 5", "asked 1 of 5", "missed 1 of 5", "format 4 of 5"):
        assert figure in printed
    assert '[{"name":"tur [malformed]' in printed


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ('say = "x"', "cases[0]: say what should happen"),
        ('say = "x"\nstatus = "don"', "did you mean `done`?"),
        ('say = "x"\nstatus = "done"', "`done` needs `commands`"),
        (f'say = ["x", " "]\n{LAMP_ON}', "cases[0].say[1]: must not be blank"),
        ('say = "x"\ncommands.lam = {}', "`lam` is no device's id or tool's name; did you mean `lamp`?"),
        ('say = "x"\ncommands.lamp = 5', "cases[0]: `commands.lamp` must be a table of keys, or the whole payload"),
        ('say = 5\nreply = "x"', "cases[0].say: expected text in quotes or a list, got a whole number"),
        (f'say = "x"\narea = "Attic"\n{LAMP_ON}', "no area 'Attic'"),
        ("say = x", "not valid TOML"),
    ],
)
def test_a_wrong_file_is_named(score, case, message):
    status, printed = score(case)
    assert status == 2 and "cases.toml: " in printed and message in printed


def test_a_repaired_output_is_joined_as_in_the_journal(score):
    assert "model first then second" in score('say = "twice"\nstatus = "declined"')[1]


def test_a_table_for_a_text_payload_is_warned_of_before_any_case_runs(score):
    case = 'say = "feed_cat grams=5"\ncommands.feed_cat = '
    status, printed = score(case + "{}", case + "{ grams = 5 }", options=["--check"])
    assert status == 0 and printed.count("Warning") == 1
    assert "cases[1].commands: `feed_cat` sends text" in printed and 'in the form "FEED {grams}"' in printed


def test_a_payload_that_is_expected_in_the_wrong_form_gets_a_hint(score):
    status, printed = score(
        'say = "feed_cat grams=5"\ncommands.feed_cat.grams = 5',
        'say = "lamp on"\ncommands.lamp = \'{ "state" : "ON" }\'',
        'say = "lamp on"\ncommands.lamp.state = "OFF"',
    )
    assert status == 1 and printed.count(" hint ") == 2
    assert "hint `feed_cat` sends text" in printed and "hint `lamp` got that JSON with other spacing" in printed
