"""From what was said and done in a conversation, in any format, to one episode a task."""
