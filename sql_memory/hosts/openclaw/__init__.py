"""The OpenClaw plugin, and the Python child that it talks to."""
