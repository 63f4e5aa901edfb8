import re
import socket
import stat

import pytest

from appliance.cli.main import main
from appliance.config import Config, ConfigError, load

LAMP = '[[devices]]\nid = "lamp"\nkind = "light"\nname = "Lamp"\ntopic = "home/lamp"\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home.toml"


def test_an_empty_file_gives_the_defaults(path):
    path.write_text("")
    assert load(path) == Config()


def test_a_file_saved_on_windows_is_read(path):
    path.write_bytes('\ufefflanguage = "zh"\r\n[[areas]]\r\nname = "厨房"\r\n'.encode())
    assert (load(path).language, load(path).areas[0].name) == ("zh", "厨房")


def test_the_hostname_is_filled_in_and_paths_start_at_the_file(path):
    path.write_text('state_dir = "state"\n[mqtt]\nprefix = "boxes/{hostname}"')
    assert load(path).mqtt.prefix == f"boxes/{socket.gethostname()}"
    assert load(path).state_dir == path.parent / "state"


def test_state_lives_where_systemd_says_or_else_in_the_users_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.delenv("STATE_DIRECTORY", raising=False)
    assert Config().state_dir == tmp_path / "appliance"
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "unit"))
    assert Config().state_dir == tmp_path / "unit"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('langauge = "en"', "unknown key `langauge`; did you mean `language`?"),
        ("[mqtt]\nprot = 1", "mqtt: unknown key `prot`; did you mean `port`?"),
        ("[MQTT]\nport = 1", "unknown key `MQTT`; did you mean `mqtt`?"),
        ('[mqtt]\nlanguage = "en"', "belongs at the top of the file"),
        ('host = "x"', "belongs under [mqtt]"),
        ('[mqtt]\nport = "1883"', "mqtt.port: expected a whole number, got text in quotes"),
        ("[mqtt]\nport = 70000", "mqtt.port: expected a whole number <= 65535"),
        ('[mqtt]\nhost = "mqtt://box:1883"', "mqtt: `host` is a bare name"),
        ('[mqtt]\nprefix = "a/#"', "mqtt: `prefix` must be an MQTT topic"),
        ('[mqtt]\nprefix = "{host}"', "{hostname}"),
        ('[mqtt]\npassword = "x"', "needs `username`"),
        ('[mqtt]\nca_file = "x"', "needs `tls = true`"),
        ("state_dir = 5", "state_dir: expected a path"),
        ('temperature_unit = "K"', "temperature_unit: 'K' is not allowed; use one of C, F"),
        ('temperature_unit = "°F"', "did you mean `F`?"),
        ('[safety]\nconfirm = ["unlok"]', "safety.confirm[0]: 'unlok' is not allowed; did you mean `unlock`?"),
        (LAMP.replace('"light"', '"ligth"'), "devices[0].kind (lamp): 'ligth' is not allowed; did you mean `light`?"),
        (LAMP + 'alias = ["x"]', "devices[0] (lamp): unknown key `alias`; did you mean `aliases`?"),
        (LAMP + 'aliases = "x"', "devices[0].aliases (lamp): expected a list, got text in quotes"),
        (LAMP + 'features = ["position"]', "`features` of a light cannot hold position"),
        (LAMP + "min = 9\nmax = 1", "`min` (9) must be below `max` (1)"),
        (LAMP + "min = nan", "finite"),
        (LAMP.replace('"Lamp"', '" "'), "devices[0].name (lamp): must not be blank"),
        (LAMP.replace('name = "Lamp"', ""), "devices[0] (lamp): missing key `name`"),
        (LAMP.replace('topic = "home/lamp"', ""), "needs either `topic` or `mqtt`"),
        (LAMP.replace("[[devices]]", "[devices]"), "[[devices]], with double brackets"),
        (LAMP * 2, "devices[1].id: 'lamp' is already the id of devices[0]"),
        ('[[routines]]\nsay = []\ndo = ["x"]', "routines[0].say: expected a list of length >= 1"),
        ("\nlanguage = en", "not valid TOML: Invalid value (at line 2"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(path, text, message):
    path.write_text(text, "utf-8")
    with pytest.raises(ConfigError, match=f"^{re.escape(str(path))}: .*{re.escape(message)}"):
        load(path)


def test_an_unreadable_file_is_named(path):
    with pytest.raises(ConfigError, match=r"home\.toml: No such file"):
        load(path)
    path.write_text('language = "en"', "utf-16")
    with pytest.raises(ConfigError, match="save the file as UTF-8"):
        load(path)


def test_init_writes_a_private_valid_file_and_overwrites_nothing(path, capsys):
    assert main(["init", str(path)]) == 0
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert main(["check", "--config", str(path)]) == 0
    path.write_text("mine")
    assert main(["init", str(path)]) == 2
    assert "exists" in capsys.readouterr().err
    assert path.read_text() == "mine"


def test_the_examples_that_init_writes_are_valid(path, capsys):
    main(["init", str(path)])
    examples = re.compile(r"^# (?=\[|(?!ca_file|path)[\w.]+ = )", re.MULTILINE)
    path.write_text(examples.sub("", path.read_text("utf-8")), "utf-8")
    assert main(["check", str(path)]) == 0
    assert "Declared devices: 2, areas: 1, routines: 1" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["check", "run"])
@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("[mqtt]\nprot = 1", "prot"),
        ('[mqtt]\ntls = true\nca_file = "absent.pem"', "mqtt.ca_file"),
        (LAMP.replace('topic = "home/lamp"', 'mqtt = { comand_topic = "x" }'), "command_topic"),
    ],
)
def test_commands_refuse_a_wrong_configuration(path, capsys, command, text, key):
    path.write_text(text)
    assert main([command, "--config", str(path)]) == 2
    error = capsys.readouterr().err
    assert error.count(str(path)) == 1
    assert key in error


def test_run_names_a_missing_model_that_it_may_not_build(path, capsys):
    path.write_text('[model]\npath = "elsewhere"')
    assert main(["run", "--config", str(path)]) == 1
    assert f"no built model in {path.parent / 'elsewhere'}" in capsys.readouterr().err
