"""The trained models, installed as `tutor.models`. Each has a card beside it."""
