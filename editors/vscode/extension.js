// Starts `bailli lsp` for rule files and playthroughs.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("bailli");
  client = new LanguageClient(
    "bailli",
    { command: settings.get("path"), args: ["lsp"] },
    {
      documentSelector: ["bailli", "bailli-play"].map((language) => ({ scheme: "file", language })),
      initializationOptions: { secondsPerScenario: settings.get("secondsPerScenario") },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
