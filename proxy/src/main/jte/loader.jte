<!doctype html>
<html lang="en" data-loading>
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Toolgate</title>
  <link rel="icon" href="/icons/192.png">
  <link rel="stylesheet" href="/assets/base.css">
  <script src="/assets/loader.js" type="module"></script>
</head>
<body>
<noscript><p>The console needs JavaScript.</p></noscript>
<p class="problem" role="alert"></p>
</body>
</html>
