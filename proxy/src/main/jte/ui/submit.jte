@param String label
<p class="problem" role="alert"></p>
<div class="buttons end"><button type="button" data-close>Cancel</button><button class="primary">${label}</button></div>
