"""`appliance run`."""

import logging
import signal
import sys
import time

from appliance.cli.model import find_or_build
from appliance.config import Config, find_warnings
from appliance.service import Service, StartError

log = logging.getLogger(__name__)


def run(config: Config, *, may_build: bool) -> int:
    """Once started, it ends only by an exception: SIGTERM and Ctrl-C raise KeyboardInterrupt."""
    for warning in find_warnings(config):
        log.warning("%s", warning)
    with Service(config) as service:
        try:
            service.start_with_model(find_or_build(config.model, may_build=may_build))
        except StartError as error:
            print(f"appliance: {error}", file=sys.stderr)
            return 1
        try:
            while True:
                time.sleep(1)  # not for ever: a signal that another thread takes is acted on only when this one wakes
        finally:
            # A second signal must not cut in before `offline` is published. Closing takes seconds at most.
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, signal.SIG_IGN)
