"""What a server does besides the operations of `Memory`."""
