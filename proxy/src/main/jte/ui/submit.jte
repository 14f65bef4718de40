@param String label
<div class="footer">
  <p class="problem" role="alert"></p>
  <div class="buttons end"><button type="button" data-close>Cancel</button><button class="primary">${label}</button></div>
</div>
