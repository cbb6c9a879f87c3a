"""The microphone, audio files and voice activity."""
