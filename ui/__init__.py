"""What the pages share: settings, the page shell, charts and the stage."""
