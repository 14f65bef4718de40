@import gg.jte.Content
@param String title
@param Content content
@param dev.toolgate.console.view.Viewer viewer = null
@param String origin = null
<!doctype html>
<html lang="en" data-loading>
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="theme-color" content="#17324d">
  <meta name="htmx-config" content='{"allowEval":false,"allowScriptTags":false,"includeIndicatorStyles":false,"historyEnabled":false,"disableInheritance":true,"attributesToSettle":[]}'>
  <title>${title} · Toolgate</title>
  <link rel="manifest" href="/manifest.webmanifest">
  <link rel="icon" href="/icons/192.png">
  <link rel="apple-touch-icon" href="/icons/192.png">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/layout.css">
  <link rel="stylesheet" href="/assets/parts.css">
  <link rel="stylesheet" href="/assets/records.css">
  <link rel="stylesheet" href="/assets/request.css">
  <script src="/assets/console.js" type="module"></script>
</head>
<body data-user="${viewer == null ? null : viewer.name()}" data-factors="${viewer == null ? null : viewer.factors()}" data-origin="${viewer == null ? origin : viewer.origin()}" data-now="${viewer == null ? null : viewer.now().toString()}">
<noscript><p class="note bad">The console needs JavaScript.</p></noscript>
${content}
<p id="toast" role="status"></p>
@if(viewer != null)
  @template.ui.dialogs(provider = viewer.provider())
@endif
<script src="/assets/ready.js" type="module"></script>
</body>
</html>
