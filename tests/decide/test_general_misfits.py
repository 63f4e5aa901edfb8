"""Said values that their parameter cannot take. No model."""

import pytest
from test_general_circles import judged

from appliance.tools import Parameter

GRAMS, MINUTES = Parameter("grams", "integer"), Parameter("minutes", "integer")
SPEED = Parameter("speed", "integer", enum=(1, 2, 3))
SIZE = Parameter("size", "string", enum=("small", "large"))
EUROS = Parameter("amount", "number", description="The sum in euros")
VIDEO = Parameter("video", "string", enum=("480p", "720p", "auto"))
WINDOW = Parameter("window", "string", enum=("1h", "6h", "24h"), default="1h")


@pytest.mark.parametrize(
    ("text", "parameter", "written"),
    [
        ("weigh out 12.9 grams", GRAMS, 12),
        ("weigh out 12.9 grams", GRAMS, 13),
        ("称十二点五克", GRAMS, 12),
        ("stir for two and a half minutes", MINUTES, 2),
        ("stir for 90 seconds", MINUTES, 1),
        ("stir for 30 seconds", MINUTES, 30),
        ("称七八十克", GRAMS, 80),
        ("an extra large one", SIZE, "large"),
        ("send 20 dollars", EUROS, 20),
        ("转20美元", EUROS, 20),
        ("speed 5", SPEED, 3),
        ("调到五档", SPEED, 3),
        ("record in 1440p", VIDEO, "720p"),
        ("the last three hours", WINDOW, "6h"),
    ],
)
def test_a_near_value_is_asked_about(text, parameter, written):
    assert judged(text, parameter, written) == ("unsure", written)


@pytest.mark.parametrize(
    ("text", "parameter", "written"),
    [
        ("stir for 1.5 hours", MINUTES, 90),
        ("weigh out 12.5 grams", Parameter("grams", "number"), 12.5),
        ("称八十克", GRAMS, 80),
        ("a large one with extra ice", SIZE, "large"),
        ("send €20", EUROS, 20),
        ("send 20", EUROS, 20),
        ("send 20 dollars", Parameter("amount", "number", description="In euros or dollars"), 20),
        ("speed two", SPEED, 2),
        ("as fast as it goes", SPEED, 3),
        ("record in 720 on camera 4", VIDEO, "720p"),
        ("let camera 4 choose", VIDEO, "auto"),
        ("the last six hours of rack 9", WINDOW, "6h"),
        ("the load of rack 9", WINDOW, "1h"),
    ],
)
def test_a_value_that_fits_passes(text, parameter, written):
    assert judged(text, parameter, written) == ("call", written)
