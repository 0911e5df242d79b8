"""The planner: its page, and what that page asks for."""
