"""Textual screens and widgets. They draw the workbench and send it intents."""
