module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { sourceType: "module", globals: require("globals").browser } },
];
