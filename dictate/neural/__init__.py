"""Pretrained Transformers: fetching them, converting them and running them a step at a time."""
