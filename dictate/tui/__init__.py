"""Textual screens and widgets. They draw the workbench and send it intents."""

import os

# Textual reads these when it is imported. The kitty protocol loses dead keys and input-method text in some
# terminals, and a frame at the usual 60 a second would alone take most of the time that a key may.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
os.environ.setdefault("TEXTUAL_FPS", "250")
