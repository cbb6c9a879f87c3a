"""A translation dictation assistant."""

import os

# These libraries report to their makers unless told not to before they load. Nothing may leave the machine.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
