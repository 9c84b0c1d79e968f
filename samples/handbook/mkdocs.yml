site_name: Handbook
site_url: https://handbook.example/
