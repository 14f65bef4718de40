// The last script of every page. The page takes no click until the others have run.
delete document.documentElement.dataset.loading;
