declare module 'opencc-js/dict/TSCharacters' {
  /** Pairs of a traditional character and its simplified form: "兩 两|個 个". */
  const pairs: string;
  export default pairs;
}
