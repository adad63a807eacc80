"""The Python behind the web page. `jobs.run` is its one way in."""
