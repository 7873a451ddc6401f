-- candlint for Neovim 0.11 or later. Copy this file to plugin/candlint.lua in your configuration folder.

-- Both extensions of JSON Lines get one file type, and agents' rule files are Markdown.
vim.filetype.add({
  extension = { ndjson = "jsonl", mdc = "markdown" },
  filename = { [".cursorrules"] = "markdown", [".windsurfrules"] = "markdown", [".clinerules"] = "markdown" },
})

vim.lsp.config("candlint", {
  cmd = { "candlint", "lsp" },
  filetypes = { "json", "jsonc", "jsonl", "yaml", "markdown", "toml", "text" },
  root_markers = { "candlint.yaml", ".git" },
  -- Set rules read closed files too. Neovim does not offer file watching on Linux unless asked.
  capabilities = { workspace = { didChangeWatchedFiles = { dynamicRegistration = true } } },
})

vim.lsp.enable("candlint")
