// The words of which values are made, in English, Spanish, romanised Hindi and Bengali, and Devanagari.
// An `ambiguous` class holds words with a commoner meaning, which count only beside stronger evidence.

function words(list: string): string[] {
  return list.normalize("NFKC").trim().split(/\s+/);
}

export const VALUE_WORDS = {
  numberWord: words(`
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
    nineteen twenty thirty forty fifty sixty seventy eighty ninety
    dos tres cuatro cinco seis siete ocho nueve diez doce trece catorce dieciséis diecisiete dieciocho diecinueve veinte
    veinticinco treinta cuarenta cincuenta sesenta setenta ochenta noventa cien doscientos trescientos quinientos
    paanch panch chaar aath gyarah barah pandrah pachas dui egaro ponero ponchash
    तीन चार पाँच पांच छह सात आठ नौ दस ग्यारह बारह पंद्रह बीस तीस चालीस पचास साठ डेढ़ ढाई`),
  ambiguousNumber: words(`
    one half un una uno once quince medio media ek do teen char chhe saat nau das dus bees tees dedh dhai aadha adha
    tin pach choy noy dosh एक दो आधा आधे`),
  scale: words(`
    hundred thousand million millions billion billions trillion dozen mil millón millon millones billones ciento milhões
    sau hazar hazaar hajar lakh lakhs lac lacs laakh crore crores cr karod koti सौ हज़ार हजार दर्जन लाख करोड़ अरब`),
  shortScale: words("k m mn b bn"),
  ordinal: words(`
    first second third fourth fifth sixth seventh eighth ninth tenth primero primera primer segundo segunda tercero
    tercera tercer pehla teesra chautha prothom ditiyo tritiyo पहला तीसरा चौथा`),
  ordinalEnding: words("st nd rd th o a er ro do la ra वाँ वां वें वीं"),
  weekday: words(`
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays
    sundays tue tues thur thurs fri lunes martes miércoles miercoles jueves viernes sábado sabado domingo
    somvar somwar mangalvar mangalwar budhvar budhwar guruvar guruwar shukravar shukrawar shanivar shaniwar ravivar
    raviwar itwar sombar mongolbar budhbar brihospotibar shukrobar sukrobar shonibar sonibar robibar
    सोमवार मंगलवार बुधवार गुरुवार बृहस्पतिवार शुक्रवार शनिवार रविवार`),
  ambiguousWeekday: words("mon wed weds thu sat sun"),
  month: words(`
    january february april june july august september october november december feb aug sept oct nov dec
    enero febrero marzo abril junio agosto septiembre setiembre octubre noviembre diciembre
    boishakh baishakh srabon agrahayan poush falgun chaitra
    जनवरी फ़रवरी फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर सितम्बर अक्टूबर अक्तूबर नवंबर नवम्बर दिसंबर दिसम्बर`),
  /** Months that are also given names, or other words cut short. */
  namelikeMonth: words("april june august abril aug sept oct nov dec"),
  ambiguousMonth: words("march may jan mar apr jun jul sep mayo julio ene abr dic"),
  yearWord: words("year año ano saal sal saale saaler shaale sale वर्ष साल सन ईस्वी"),
  beforeTime: words("in on since until till by from of for last next this early late during en de del desde hasta el"),
  afterTime: words("me mein main se ka ki ke tak te e er theke में से का की के तक"),
  meridiem: words("am pm a.m p.m baje bje bajey o'clock oclock बजे"),
  timeZone: words("est edt cst cdt pst pdt gmt utc bst ist cet et pt ct"),
  partOfDay: words("subah sham shaam raat dopahar shokal sokal dupur bikel sondha rat सुबह शाम रात दोपहर"),
  timeWord: words("noon midnight mediodía mediodia medianoche"),
  singlePeriod: words("minute hour day week fortnight month year decade century"),
  period: words(`
    seconds sec secs minute minutes min mins hour hours hr hrs day days night nights week weeks wk wks fortnight month
    months year years yr yrs decade decades century centuries segundos minuto minutos hora horas día dia días dias
    semana semanas mes meses año años añitos década décadas siglo siglos minit ghanta ghante ghanton ghonta din dino
    hafta hafte mahina mahine mahino saal sal saalo saalon salo salon baras soptaho mash mas bochor bachor bosor bochorer
    सेकंड मिनट घंटा घंटे घंटों दिन दिनों हफ़्ते हफ्ते सप्ताह महीना महीने महीनों साल सालों वर्ष वर्षों बरस बरसों दशक`),
  currencySign: words("$ € £ ¥ ₹ ৳ rs inr usd eur gbp npr bdt tk mxn pkr ksh रु"),
  currency: words(`
    dollar dollars doller bucks cent cents euro euros quid pence yen dólar dólares dolar dolares peso pesos centavos
    rupee rupees rupaye rupay rupaya rupiya rupya paisa paise taka takar takay poisa रुपए रुपये रुपया डॉलर पाउंड`),
  distance: words(`
    km kms kilometer kilometers kilometre kilometres meter meters metre metres mtr cm mm mile miles ft feet foot
    inch inches yard yards yd yds acre acres hectare hectares hector sqft kilómetro kilómetros kilometros metro metros
    milla millas pulgadas mitar किलोमीटर किमी मीटर मील फुट फ़ुट फीट इंच एकड़`),
  /** The two parts of a person's height, as in `six foot three`. */
  height: words("4 5 6 7 four five six seven"),
  inches: words("1 2 3 4 5 6 7 8 9 10 11 one two three four five six seven eight nine ten eleven"),
  measure: words(`
    % percent pct kg kgs kilo kilos kilogram kilograms gm gms gram grams mg lb lbs pound pounds oz ounce ounces ton
    tons tonne tonnes ml ltr liter liters litre litres gallon gallons kb mb gb tb mah watt watts hz ghz fps mph kmph degrees
    gramos litro litros toneladas grados porciento feesad pratishat shotangsho किलो ग्राम लीटर टन प्रतिशत फ़ीसदी फीसदी`),
  /** Words that a number cannot be counting. */
  functionWord: words(`
    a an the this that these those my your his her its our their i im i'm u ur you he she it we they me us them is was
    are were be been am has have had does do did will would can could should may might not no and or but so if as
    than then of in on at to for from by with without into out up down off over after before since until till when
    where while who what which how because always perhaps sometimes yes pls plz thanks vs versus plus minus unless
    per everybody everyone towards now here there just too also again tonight today tomorrow yesterday lol says gives goes gets makes takes
    comes looks seems starts ends begins opens premieres airs sucks means needs wants
    el la los las lo un una unos unas de del en y o e que con por para al se su sus mi mis tu tus es son fue ya como
    pero si más mas tras antes después despues entonces mientras pues nos les gracias estas estos esos esas eres seus meus
    ka ki ke ko se me mein main hai hain ho tha thi ne pe par aur ya bhi hi to toh na nahi wala wale wali k h bas
    er r ar te ke theke ba ta ki naki diye ase ache
    का की के को से में है हैं और या ने पर भी ही तो था थे थी तक`),
  /** Things that are counted, and do not show it by an `s`. */
  counted: words(`
    people ppl men women children police staff dead killed injured missing more other new different
    log logo logon baar bar bache bacche bachche seat seato vote wicket run guna jon bar khana
    लोग लोगों बार बच्चे बच्चों सीट सीटों सीटें गुना रन विकेट जिलों राज्यों सदस्यों`),
  /** Words that end in `s` and are no plurals. */
  singular: words("news series species cheers congrats congratulations"),
  /** Words that end the name of a street or place, as in `7th Ave` and `Eight Mile Plains`. */
  street: words("st street ave avenue av blvd boulevard rd road drive dr plains beach creek island"),
  quantifier: words(
    "least about over nearly almost only around all these those menos casi unos unas suman sirf करीब लगभग कुल",
  ),
  determiner: words("the a an my your his her its our their 's this that el la un una su mi tu al del por"),
  /** Words that make an idiom of the ordinal before them. */
  afterIdiom: words("class hand amendment amend lady aid responders responder thing"),
  /** Words after which a number names something, or stands for `to` or `for`. */
  numbered: words(`
    # _ number no num nr part pt day week round season episode ep chapter page level stage class grade game channel
    version vol size room gate route category cat type iphone ios windows fifa xbox note android galaxy número numero
    parte día dia temporada capítulo jornada going goin got want wanna need how back wait waiting looking thanks thx`),
  /** Words beside which `one day` is a length of time, and not some day. */
  beforeLength: words(
    "for in within than about nearly almost over only just under after takes took hace durante casi solo",
  ),
  afterLength: words(
    "ago after later before left early late old away off baad pehle después antes pore por age बाद पहले",
  ),
  beforeClock: words("at @ from to until till by around before after since past it's its - desde hasta al del"),
} satisfies Record<string, string[]>;
