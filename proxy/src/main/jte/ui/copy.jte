@param String text
<div class="copy"><pre>${text}</pre><button type="button" data-copy>Copy</button></div>
