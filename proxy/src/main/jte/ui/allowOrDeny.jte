@param boolean mayAllow
<div class="footer">
  <p class="problem" role="alert"></p>
  <div class="buttons end">
    <button name="answer" value="deny">Deny</button>
    @if(mayAllow)<button class="primary" name="answer" value="allow">Allow</button>@endif
  </div>
</div>
