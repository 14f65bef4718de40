@param String form
@param String label
@param boolean primary = true
<button class="${primary ? "primary" : null}" hx-get="/forms/${form}" hx-target="#sheet-body">${label}</button>
