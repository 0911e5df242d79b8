"""The Flask app: the planner, the maze lab and the HTTP APIs."""
