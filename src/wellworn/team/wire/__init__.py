"""The bodies of the JSON API's requests and answers."""
