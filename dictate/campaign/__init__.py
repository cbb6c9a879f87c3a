"""The web pages for judging and post-editing."""
