// Parts of names that mark a record as psychiatric or genetic. A false match only withholds a record, so they lean wide.

const DISORDERS = String.raw`
  psych psico psiq \bmental behaviou?r depres dysthym cyclothym bipolar \bmani(a|c) hypomani \bmood affective
  s(ch|qu)izo paranoi delusion hallucinat catatoni anxi ansied angst panic phobi obsessi compulsi neuros[ie]s neurotic
  neurastheni \bstress adjustment.(disorder|reaction) dissociat conversion.disorder somatoform somati[sz]ation
  somatic.symptom hypochondria factitious dysmorphic dysphori gender.identity transsexual paraphil personality
  emotion anorexi bulimi binge eating.disorder \bpica\b suicid self.?(harm|injur|mutilat|poison|inflict) overdose
  autis asperger attention.deficit hyperactiv hyperkinetic conduct.disorder oppositional explosive.disorder tourette
  \btics?\b intellectual learning.dis developmental.d dementia alzheimer delirium cognitive insomnia mutism hoarding
  trichotillo klepto pyromani gambling addict dependence abuse misuse withdrawal use.disorder alcohol (?<!\()substance
  detox counsell?ing electroconvulsive grief burn.?out
  \b(ptsd|ocd|adhd|mdd|gad|bpd|cbt|dbt|ect|phq|epds|bdi|madrs|panss|ymrs|ham-[ad]|audit-c|dast)\b
  精神 心理 抑郁 抑鬱 忧郁 憂鬱 焦虑 焦慮 躁 双相 雙相 情感障 心境 情绪 情緒 强迫 強迫 恐惧 恐懼 惊恐 恐慌 应激 创伤后 創傷後
  人格 妄想 幻觉 幻听 思觉失调 思覺失調 统合失调 統合失調 癔 神经症 神经官能 神经衰弱 厌食 厭食 贪食 暴食 进食障 自杀 自殺 自伤 自残
  自闭 自閉 孤独症 多动 過動 注意缺陷 抽动 智力 痴呆 失智 阿尔茨海默 认知 谵妄 失眠 瘾 癮 (?<!胰岛素)依赖 (?<!胰島素)依賴 滥用 戒断 酒精 适应障 躯体形式`;

/** Generic names, by their shared stem where a class has one, and then common brands. */
const DRUGS = String.raw`
  lithium oxetin sertralin citalopram fluvoxamin faxin milnacipran ipramin triptylin doxepin dosulepin dothiepin
  maprotilin amoxapin mirtazapin mianserin [az]odone bupropion agomelatin tianeptin phenelzin tranylcypromin
  isocarboxazid moclobemid selegilin ketamin anolone john.?s.wort
  peridol (?<!dompe)ridone piprazol cariprazin apine\b clozapin olanzapin quetiapin asenapin zotepin s[iu]done sulpride sulpirid
  tiaprid promazin phenazin perazin ridazin pent[h]?ixol thixene pimozid penfluridol molindon sertindol lumateperon
  pimavanserin blonanserin xanomelin spirone azepam azolam azepate azepoxid clobazam zolpidem zopiclon zaleplon
  orexant melteon hydroxyzin meprobamat valpro lamotrigin carbamazepin oxcarbazepin
  phenidate am(ph|f)etamin guanfacin viloxazin modafinil donepezil rivastigmin galantamin memantin
  methadon buprenorphin naltrexon nalmefen acamprosat disulfiram lofexidin vareniclin
  neuroleptic anxiolytic tranquil hypnotic sedative
  \b(ssri|snri|maoi|prozac|zoloft|lexapro|cipralex|celexa|paxil|seroxat|luvox|ef+exor|pristiq|cymbalta|wellbutrin)\b
  \b(remeron|trintellix|viibryd|elavil|spravato|abilify|rexulti|vraylar|seroquel|zyprexa|risperdal|invega|latuda)\b
  \b(geodon|clozaril|haldol|caplyta|lithobid|priadel|depakote|epilim|lamictal|tegretol|xanax|valium|ativan|klonopin)\b
  \b(rivotril|buspar|ambien|stilnox|lunesta|ritalin|concerta|adderall|[ve]l?y?vanse|strattera|aricept|suboxone|antabuse)\b
  锂 鋰 西汀 舍曲林 西酞普兰 伏沙明 法辛 米帕明 丙咪嗪 替林 多塞平 氮平 曲唑酮 安非他酮 美拉汀 硫平 哌唑 培酮 哌酮 西酮 必利 哌啶醇
  氯丙嗪 奋乃静 噻吨 螺酮 西泮 唑仑 唑吡坦 匹克隆 丙戊酸 拉莫三嗪 卡马西平 奥卡西平 哌甲酯 多奈哌齐 美金刚 美沙酮 丁丙诺啡 纳曲酮
  百忧解 左洛复 来士普 怡诺思 再普乐 思瑞康 维思通 黛力新 德巴金 专注达 思诺思 安定 安眠 解郁`;

const GENETICS = String.raw`
  \bgenes?\b genetic genom genotyp karyotyp chromosom mutation allele trisomy zygous \bbrca \bhla\b
  基因 染色体 染色體 遗传 遺傳 核型`;

export const GUARDED_WORDS = new RegExp([DISORDERS, DRUGS, GENETICS].join('').trim().split(/\s+/).join('|'), 'i');

/** The words above are English and Chinese. A Greek letter alone, as in β-blocker, is no other language. */
export const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}\p{sc=Han}\p{sc=Common}\p{sc=Greek}]|\p{sc=Greek}{3}/u;
export const KNOWN_LANGUAGE = /^(en|zh)\b/i;
