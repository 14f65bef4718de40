@param int status
@param String detail
@template.ui.door(title = status == 404 ? "Not found" : status == 403 ? "Not for your role" : status == 401 ? "This link no longer works" : "That did not work", content = @`
  <p>${detail.equals("Page Not Found") ? "There is no page at this address." : detail}</p>
  <a class="button wide" href="/">Go to the inbox</a>
`)
