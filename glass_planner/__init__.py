"""From looks to a push, a take or a refusal."""
