"""Tagtone against other inference engines, on the same weights, sentences and core."""

import os

# The peers would otherwise report their use to their makers.
os.environ.update(OPENVINO_TELEMETRY_OPTOUT="1", NNCF_CI="1", ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
