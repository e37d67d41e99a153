import js from "@eslint/js"
import stylistic from "@stylistic/eslint-plugin"
import jsdoc from "eslint-plugin-jsdoc"

export default [
  js.configs.recommended,
  {
    plugins: { "@stylistic": stylistic, jsdoc },
    settings: { jsdoc: { mode: "typescript" } },
    rules: {
      "no-undef": "off", // tsc knows which globals each file has.
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",

      "@stylistic/max-len": ["error", { code: 139 }],
      "@stylistic/indent": ["error", 2],
      "@stylistic/quotes": ["error", "double", { avoidEscape: true }],
      "@stylistic/semi": ["error", "never"],

      // A named function states its types. A callback gets them from the function to which it is passed.
      "jsdoc/require-jsdoc": ["error", {
        require: { FunctionDeclaration: true, MethodDefinition: true },
        contexts: ["VariableDeclarator > ArrowFunctionExpression"],
      }],
      "jsdoc/require-param": ["error", { checkDestructured: false }],
      "jsdoc/require-param-type": "error",
      "jsdoc/require-returns": ["error", { forceRequireReturn: true }],
      "jsdoc/require-returns-type": "error",
      "jsdoc/reject-any-type": "error",
    },
  },
]
