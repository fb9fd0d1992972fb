# A model-labelled set for measuring recall. A language model wrote and labelled
# it, without seeing the ranking code; no person has checked the labels. Its
# people and firms are made up. One person speaks English, another Chinese.
#
# facts: what a person tells their assistant, each with one question.
#   lang       en or zh.
#   kind       direct: the question shares key words with the fact.
#              paraphrase: it shares few or no content words.
#              correction: the person later changes what they said.
#   split      dev (a third of each lang and kind) to tune on, test to report.
#   told       what the person says; the right note, unless it is corrected.
#   corrected  corrections only: what they say later, which is then the right
#              note. It may or may not restate the whole fact.
#   follows    true if corrected is said right after told and is elliptical,
#              so that it makes sense only beside told.
#   asked      a question, much later, which only this fact answers.
# chatter: other things the same people say, English first and then Chinese.
#   None of it answers any question.
facts:
  - lang: en
    kind: direct
    split: dev
    told: "The quarterly budget review is always on the second Tuesday after the quarter closes. Priya chairs it."
    asked: "When is the quarterly budget review?"
  - lang: en
    kind: direct
    split: test
    told: "Tomasz approves my expense reports now that we've been reorganised."
    asked: "Who has to approve my expenses?"
  - lang: en
    kind: direct
    split: test
    told: "Our contract with Halbrook Freight renews on 1 October, and we have to give sixty days' notice to get out."
    asked: "When does the Halbrook contract renew?"
  - lang: en
    kind: direct
    split: dev
    told: "For the record, my team's cost centre is 4471. Finance bounces anything without it."
    asked: "What's our cost centre?"
  - lang: en
    kind: direct
    split: test
    told: "Ingrid is on parental leave until the end of May, and Kwame is covering her accounts."
    asked: "Who covers Ingrid's accounts?"
  - lang: en
    kind: direct
    split: test
    told: "The projector in the Cedar room only works with the grey adapter, which reception keeps."
    asked: "Which adapter do I need for the Cedar room projector?"
  - lang: en
    kind: direct
    split: dev
    told: "Our contact at Velmora Foods is Denise Achterberg. She runs their logistics side."
    asked: "Who do I contact at Velmora?"
  - lang: en
    kind: direct
    split: test
    told: "I'm allowed to carry over five days of annual leave, no more."
    asked: "How much leave can be carried over?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Priya won't read anything longer than a page, so put the decision at the top and skip the background."
    asked: "How should I structure a memo for Priya?"
  - lang: en
    kind: paraphrase
    split: test
    told: "We lost the Ostrander bid because we couldn't offer support at weekends."
    asked: "Why did that tender go to a competitor?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Kwame grew up in Lyon and is completely fluent in French."
    asked: "Which colleague could interpret for our visitors from Paris?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "If I forget my badge, the guard at the loading dock can print a day pass."
    asked: "I've left my ID card at home. How do I get into the building?"
  - lang: en
    kind: paraphrase
    split: test
    told: "They've agreed to bump my salary by six percent starting in April."
    asked: "How big a raise am I getting?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Noor is with us for the summer from university, and I'm the one mentoring her."
    asked: "What's our intern called?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "The team voted for an escape room as the end-of-year outing. Bowling came second."
    asked: "What activity did we pick for the office Christmas do?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I can't speak to journalists unless Beatrix in comms has cleared it first."
    asked: "A reporter wants a quote. Whose permission do I need?"
  - lang: en
    kind: correction
    split: dev
    told: "Team standup is at 9:15 every morning."
    corrected: "We've pushed standup back to 9:45 so people can do the school run."
    asked: "What time is standup?"
  - lang: en
    kind: correction
    split: test
    told: "The Velmora proposal is due on 12 March."
    corrected: "Actually, the Velmora proposal is due on 19 March. They gave everyone an extra week."
    asked: "When is the Velmora proposal due?"
  - lang: en
    kind: correction
    split: test
    told: "My one-to-one with Priya is every Wednesday at two."
    corrected: "Sorry, I meant Thursday."
    follows: true
    asked: "Which day is my one-to-one with Priya?"
  - lang: en
    kind: correction
    split: test
    told: "Lucian is leading the warehouse migration project."
    corrected: "Farah has taken over the warehouse migration from Lucian."
    asked: "Who's in charge of the warehouse migration?"
  - lang: en
    kind: correction
    split: dev
    told: "My desk is on the third floor, next to the kitchen."
    corrected: "They've moved me up to the fifth floor, by the lifts."
    asked: "Where do I sit in the office?"
  - lang: en
    kind: correction
    split: test
    told: "The training budget is 1,200 pounds a head this year."
    corrected: "No, wait, 1,500."
    follows: true
    asked: "How much can each person spend on training?"
  - lang: en
    kind: correction
    split: test
    told: "I work from home on Mondays and Fridays."
    corrected: "From now on Tuesday is my only day working from home."
    asked: "Which days am I remote?"
  - lang: en
    kind: correction
    split: test
    told: "The spring offsite will be at Thornmere Lodge."
    corrected: "Thornmere double-booked us, so it's going to be Aldwick Barn."
    asked: "Where's the spring offsite being held?"
  - lang: en
    kind: direct
    split: test
    told: "My sister Imogen's birthday is 14 February, and she hates getting a combined Valentine's card."
    asked: "When is Imogen's birthday?"
  - lang: en
    kind: direct
    split: dev
    told: "Dad's birthday is on 3 November. He'll be seventy-four."
    asked: "What date is my dad's birthday?"
  - lang: en
    kind: direct
    split: test
    told: "Our son Theo wears size 3 shoes at the moment."
    asked: "What shoe size is Theo?"
  - lang: en
    kind: direct
    split: test
    told: "Our daughter Maisie's class teacher this year is Mr Okonedo."
    asked: "Who teaches Maisie's class?"
  - lang: en
    kind: direct
    split: dev
    told: "My husband Callum and I got married on 22 June 2013, in a barn outside Hexham."
    asked: "Where did Callum and I get married?"
  - lang: en
    kind: direct
    split: test
    told: "Biscuit, our beagle, gets 180 grams of dry food a day, split into two meals."
    asked: "How many grams of food does Biscuit get?"
  - lang: en
    kind: direct
    split: test
    told: "Aunt Rosalind has moved to 8 Pellam Close. It's the bungalow with the green gate."
    asked: "What's Aunt Rosalind's address?"
  - lang: en
    kind: direct
    split: dev
    told: "The recycling is collected every other Monday on our street."
    asked: "When do they collect the recycling?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Mrs Adeyemi at number 12 keeps a spare key for us."
    asked: "I'm locked out of the house. Who can let me in?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Theo won't go to sleep without his stuffed octopus, Captain."
    asked: "Which toy does my son need at bedtime?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Callum has been dropping hints about a cast-iron pizza oven for months."
    asked: "Any idea what present my husband would like?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Mum was born on 9 August 1954, though she tells everyone 1956."
    asked: "What year should I count from to get my mother's real age?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "The stopcock is behind the panel under the stairs, on the left."
    asked: "A pipe has burst! Where do I turn the water off?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Biscuit shakes and hides in the bath whenever there are fireworks."
    asked: "What is the dog scared of?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Imogen and Uncle Ferris haven't spoken since the row about Gran's will."
    asked: "Which relatives should I seat apart at the reunion?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Maisie wants to be a marine biologist. She's been saying so since the aquarium trip."
    asked: "What career does my daughter dream of?"
  - lang: en
    kind: correction
    split: dev
    told: "Theo's swimming lesson is on Saturdays at ten."
    corrected: "Theo moved up a group, so swimming is Sundays at 8:30 now."
    asked: "When is Theo's swimming lesson?"
  - lang: en
    kind: correction
    split: dev
    told: "My nephew Arlo's birthday is 17 April."
    corrected: "Oops, the 27th."
    follows: true
    asked: "When is Arlo's birthday?"
  - lang: en
    kind: correction
    split: test
    told: "Our babysitter Jodie charges ten pounds an hour."
    corrected: "Jodie's put her rate up to twelve."
    asked: "How much do we pay the babysitter?"
  - lang: en
    kind: correction
    split: test
    told: "Maisie is learning the violin."
    corrected: "Maisie gave up the violin and has started on the clarinet, thank goodness."
    asked: "What instrument does Maisie play?"
  - lang: en
    kind: correction
    split: dev
    told: "We're spending Christmas with Callum's parents in Perth."
    corrected: "Change of plan for Christmas: we're staying at home and they're coming to us."
    asked: "Where will we be for Christmas?"
  - lang: en
    kind: correction
    split: test
    told: "School pickup is at quarter past three."
    corrected: "Half past, rather."
    follows: true
    asked: "What time do I need to collect the kids from school?"
  - lang: en
    kind: correction
    split: test
    told: "My mother-in-law's birthday is 5 January."
    corrected: "I had my mother-in-law's birthday wrong. It's 15 January."
    asked: "When is my mother-in-law's birthday?"
  - lang: en
    kind: correction
    split: test
    told: "We take Biscuit to the vet at Marlpit Lane."
    corrected: "We've registered the dog with Fernhollow Vets, as the old place closed down."
    asked: "Which vet do we use?"
  - lang: en
    kind: direct
    split: test
    told: "I'm allergic to penicillin. It gave me hives when I was nineteen."
    asked: "Am I allergic to any antibiotics, like penicillin?"
  - lang: en
    kind: direct
    split: test
    told: "My blood type is O negative, so the donor service keeps ringing me."
    asked: "What's my blood type?"
  - lang: en
    kind: direct
    split: dev
    told: "The physio wants me to do three sets of twelve calf raises every evening."
    asked: "How many calf raises did the physio ask for?"
  - lang: en
    kind: direct
    split: test
    told: "My cholesterol came back at 5.8 in the January test."
    asked: "What was my last cholesterol result?"
  - lang: en
    kind: direct
    split: test
    told: "Theo's blue inhaler is in the front pocket of his school bag."
    asked: "Where do we keep Theo's inhaler?"
  - lang: en
    kind: direct
    split: dev
    told: "I had my tetanus booster in September 2021, after the thing with the garden fork."
    asked: "When was my last tetanus booster?"
  - lang: en
    kind: direct
    split: test
    told: "My contact lenses are minus 2.25 in the left eye and minus 2.75 in the right."
    asked: "What strength are my contact lenses?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Red wine nearly always gives me a migraine the next morning."
    asked: "Which drink sets off my bad headaches?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Maisie's throat swells up if she eats cashews, so she carries an adrenaline pen."
    asked: "What nut is dangerous for my daughter?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "I tore a ligament in my left knee skiing in 2017 and had it rebuilt."
    asked: "The form asks about previous operations. What should I put?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I pass out at the sight of needles unless I'm lying down."
    asked: "Anything I should warn the nurse about before my jab?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I smoked my last cigarette on New Year's Eve 2015."
    asked: "How long ago did I give up tobacco?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Dad's nearly deaf on his right side, so always sit on his left."
    asked: "Which is my father's good ear?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Listening to recordings of rain is the only thing that sends me to sleep when I'm lying awake."
    asked: "What helps with my insomnia?"
  - lang: en
    kind: correction
    split: dev
    told: "I take 50 micrograms of levothyroxine each morning."
    corrected: "The doctor has increased my levothyroxine to 75 micrograms."
    asked: "What dose of levothyroxine am I on?"
  - lang: en
    kind: correction
    split: test
    told: "My dentist appointment is on 6 May at eleven."
    corrected: "Hang on, I misread the card. It's the 8th."
    follows: true
    asked: "When am I seeing the dentist?"
  - lang: en
    kind: correction
    split: test
    told: "My GP is Dr Havisett."
    corrected: "Dr Havisett retired, and I've been put with Dr Ramaswell."
    asked: "Who is my GP?"
  - lang: en
    kind: correction
    split: test
    told: "I'm training for the half marathon in October."
    corrected: "Actually I've dropped down to the 10k in October. The half was too ambitious."
    asked: "What distance am I racing this autumn?"
  - lang: en
    kind: correction
    split: dev
    told: "My prescriptions go to the pharmacy on Quarry Street."
    corrected: "Please note that I collect my prescriptions at the station pharmacy these days, not Quarry Street."
    asked: "Which pharmacy has my prescriptions?"
  - lang: en
    kind: correction
    split: dev
    told: "Mum's cataract surgery is on her left eye."
    corrected: "The right one, I mean."
    follows: true
    asked: "Which eye is Mum having operated on?"
  - lang: en
    kind: correction
    split: test
    told: "Pilates is on Monday evenings at seven."
    corrected: "The instructor has swapped Pilates to Wednesday lunchtime."
    asked: "When is my Pilates class?"
  - lang: en
    kind: direct
    split: test
    told: "My passport expires on 11 August 2029."
    asked: "When does my passport expire?"
  - lang: en
    kind: direct
    split: dev
    told: "In Lisbon we're staying at the Casa Andorinha Azul, up near the castle."
    asked: "Where are we staying in Lisbon?"
  - lang: en
    kind: direct
    split: test
    told: "The booking reference for the Mull ferry is KT4R9."
    asked: "What's the reference for the ferry booking?"
  - lang: en
    kind: direct
    split: test
    told: "Our travel insurance is with Wayfern Mutual and it runs all year."
    asked: "Who is our travel insurance with?"
  - lang: en
    kind: direct
    split: dev
    told: "I've booked airport parking in Long Stay 2. The shuttle comes every fifteen minutes."
    asked: "Which airport car park did I book?"
  - lang: en
    kind: direct
    split: test
    told: "The company caps hotels at 160 pounds a night for work trips."
    asked: "What's the nightly cap on hotels?"
  - lang: en
    kind: direct
    split: test
    told: "My railcard runs out at the end of November, and I renew it in the app."
    asked: "When does my railcard need renewing?"
  - lang: en
    kind: direct
    split: dev
    told: "Callum's passport expires in March 2027, sooner than the rest of ours."
    asked: "What's the expiry date on Callum's passport?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Always get me an aisle seat. I hate climbing over people on planes."
    asked: "Where do I like to sit when I fly?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Theo throws up in the back of the car on winding roads unless he's had a ginger biscuit."
    asked: "What stops my son getting travel sick?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Never again the Grand Pellucid in Leeds. There's a nightclub underneath and I was up until four."
    asked: "Which hotel did I find too noisy?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I've wanted to see the northern lights since I was a little girl."
    asked: "What's top of my bucket list?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "I only ever learned on an automatic, so I'm not licensed for a manual."
    asked: "What kind of gearbox must the rental have?"
  - lang: en
    kind: paraphrase
    split: test
    told: "When we go away, Biscuit boards with a retired couple called the Pembertons."
    asked: "Who looks after the dog during our holidays?"
  - lang: en
    kind: paraphrase
    split: test
    told: "My old flatmate Saskia lives in Rotterdam and says her sofa is mine any time."
    asked: "Do I know anyone who could put me up in the Netherlands?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "The Wayfern Blue card charges nothing on foreign transactions, unlike my others."
    asked: "What's the cheapest way for me to pay abroad?"
  - lang: en
    kind: correction
    split: test
    told: "Our flight to Lisbon leaves at 7:20 in the morning."
    corrected: "The airline has retimed the Lisbon flight to 11:05."
    asked: "What time do we fly to Lisbon?"
  - lang: en
    kind: correction
    split: test
    told: "The conference in Copenhagen starts on 9 September."
    corrected: "Scratch that, the 16th."
    follows: true
    asked: "When does the Copenhagen conference begin?"
  - lang: en
    kind: correction
    split: dev
    told: "I'm taking the train to Glasgow for the site visit."
    corrected: "There's a rail strike, so I'll be driving to Glasgow."
    asked: "How am I getting to the Glasgow site visit?"
  - lang: en
    kind: correction
    split: test
    told: "We've got the cottage on Mull for seven nights."
    corrected: "We extended the cottage to ten nights."
    asked: "How long is our stay on Mull?"
  - lang: en
    kind: correction
    split: test
    told: "For February half term we're going to Seville."
    corrected: "Seville got too expensive. Half term will be in Northumberland instead."
    asked: "Where are we going for February half term?"
  - lang: en
    kind: correction
    split: test
    told: "My Oslo flight goes from Terminal 1."
    corrected: "Ugh, typo. 3."
    follows: true
    asked: "Which terminal do I need for Oslo?"
  - lang: en
    kind: correction
    split: dev
    told: "Imogen is picking us up from the airport when we get back."
    corrected: "Imogen can't make it, so Dad will meet us at arrivals."
    asked: "Who's collecting us from the airport?"
  - lang: en
    kind: direct
    split: test
    told: "The billing service listens on port 8443 in every environment."
    asked: "What port does the billing service listen on?"
  - lang: en
    kind: direct
    split: test
    told: "The metrics exporter is on port 9215, because the default clashed with something."
    asked: "Which port is the metrics exporter using?"
  - lang: en
    kind: direct
    split: dev
    told: "We name branches with the author's initials, a slash and then a short slug."
    asked: "What's our branch naming convention?"
  - lang: en
    kind: direct
    split: test
    told: "Database backups run at 02:30 UTC and take about forty minutes."
    asked: "When do the database backups run?"
  - lang: en
    kind: direct
    split: test
    told: "The inventory API is rate limited to 300 requests a minute per client."
    asked: "What's the rate limit on the inventory API?"
  - lang: en
    kind: direct
    split: dev
    told: "To run the integration tests locally, use make itest with the containers already up."
    asked: "How do I run the integration tests?"
  - lang: en
    kind: direct
    split: test
    told: "Feature flags are defined in flags.toml in the platform repo."
    asked: "Where do we define feature flags?"
  - lang: en
    kind: direct
    split: test
    told: "The wildcard TLS certificate expires on 4 December, and it doesn't renew itself."
    asked: "When does our TLS certificate expire?"
  - lang: en
    kind: paraphrase
    split: test
    told: "We never deploy on Fridays after noon. That rule dates from the great outage."
    asked: "Is it OK to ship a release just before the weekend?"
  - lang: en
    kind: paraphrase
    split: test
    told: "All amounts in the ledger are integers in pence. Floats are banned."
    asked: "How do we represent money in the code?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Yevgenia wrote the route optimiser and is the only one who really understands it."
    asked: "Who's the expert on our delivery path planning algorithm?"
  - lang: en
    kind: paraphrase
    split: test
    told: "When the label printer daemon hangs, deleting its lock file and restarting it sorts it out."
    asked: "Shipping stickers have stopped coming out again. What was the fix?"
  - lang: en
    kind: paraphrase
    split: test
    told: "We dropped the document store because it couldn't do transactions across collections."
    asked: "What made us abandon NoSQL?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "The checkout test fails about one run in ten because it depends on the wall clock."
    asked: "What's behind that flaky red build?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Customer emails and phone numbers must be masked before they reach any log."
    asked: "What's our rule on personal data in debug output?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I write everything in Neovim and have no intention of switching."
    asked: "Which editor do I use?"
  - lang: en
    kind: correction
    split: test
    told: "The staging database is on port 5433."
    corrected: "Staging's database moved to 6432 when we put the pooler in front."
    asked: "What port is the staging database on?"
  - lang: en
    kind: correction
    split: dev
    told: "The search service runs on port 7700."
    corrected: "7710, sorry."
    follows: true
    asked: "Which port is the search service on?"
  - lang: en
    kind: correction
    split: test
    told: "Pull requests need two approvals before merging."
    corrected: "We agreed at the retro that one approval is enough to merge."
    asked: "How many approvals does a pull request need?"
  - lang: en
    kind: correction
    split: dev
    told: "We keep application logs for 30 days."
    corrected: "Correction: log retention is 90 days. Compliance insisted."
    asked: "How long are application logs kept?"
  - lang: en
    kind: correction
    split: test
    told: "The reporting jobs run on Python 3.10."
    corrected: "Finished upgrading the reporting jobs today. They're all on 3.12."
    asked: "Which Python version do the reporting jobs use?"
  - lang: en
    kind: correction
    split: test
    told: "Our CI runner is the machine called heron."
    corrected: "Not heron, egret. I always mix them up."
    follows: true
    asked: "Which machine runs CI?"
  - lang: en
    kind: correction
    split: test
    told: "I'm on call the first week of every month."
    corrected: "I swapped with Lucian for good, so my on-call week is the third."
    asked: "Which week am I on call?"
  - lang: en
    kind: correction
    split: dev
    told: "User sessions time out after 20 minutes idle."
    corrected: "People kept complaining about being logged out, so we made it an hour."
    asked: "What's the session timeout?"
  - lang: en
    kind: direct
    split: dev
    told: "Norvane Packaging has a lead time of three weeks on printed cartons."
    asked: "What is Norvane's lead time?"
  - lang: en
    kind: direct
    split: test
    told: "Quillon Fasteners quotes a lead time of ten working days."
    asked: "How long is the lead time at Quillon?"
  - lang: en
    kind: direct
    split: test
    told: "The minimum order at Tarnwick Labels is 5,000 units."
    asked: "What's Tarnwick's minimum order?"
  - lang: en
    kind: direct
    split: dev
    told: "Any purchase over 7,500 pounds needs three competing quotes."
    asked: "Above what amount do I need three quotes?"
  - lang: en
    kind: direct
    split: test
    told: "The dishwasher's warranty lasts until July 2028. The receipt is in the red folder."
    asked: "Is the dishwasher still under warranty?"
  - lang: en
    kind: direct
    split: test
    told: "Our home printer takes the 67K toner cartridge."
    asked: "Which toner does the home printer take?"
  - lang: en
    kind: direct
    split: dev
    told: "Our account number with Pellworth Stationery is PS-20931."
    asked: "What's our Pellworth account number?"
  - lang: en
    kind: direct
    split: test
    told: "I paid 640 pounds for the standing desk, including delivery."
    asked: "How much did the standing desk cost?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "We've blacklisted Grimsel Pallets. Two loads in a row turned up rotten."
    asked: "Which vendor did we stop using over poor quality?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Norvane knocks two percent off if we settle the invoice within ten days."
    asked: "Does any supplier give a discount for early payment?"
  - lang: en
    kind: paraphrase
    split: test
    told: "The alcove in the kitchen is 58 centimetres across, so a standard fridge won't go in."
    asked: "What's the widest refrigerator I can buy?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "I'm putting aside 200 a month towards an electric cargo bike."
    asked: "What am I saving up for?"
  - lang: en
    kind: paraphrase
    split: test
    told: "If I'm out, couriers should put parcels in the blue box behind the side gate."
    asked: "What's the safe place for deliveries when nobody's home?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Ambrose at Quillon will always come down on price if you ring him in the last week of the quarter."
    asked: "When's the best moment to haggle over screws and bolts?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "I only buy refurbished phones, never new. It's an environmental thing."
    asked: "Would I be happy with a second-hand mobile?"
  - lang: en
    kind: correction
    split: test
    told: "Eskdell Plastics has a lead time of four weeks."
    corrected: "Eskdell are now saying six weeks because of the resin shortage."
    asked: "What's the lead time for Eskdell Plastics?"
  - lang: en
    kind: correction
    split: test
    told: "We're ordering 40 monitors for the new office."
    corrected: "Make that 48."
    follows: true
    asked: "How many monitors are we buying?"
  - lang: en
    kind: correction
    split: test
    told: "Our payment terms with Tarnwick are net 30."
    corrected: "Renegotiated with Tarnwick this morning and got net 45."
    asked: "What payment terms do we have with Tarnwick?"
  - lang: en
    kind: correction
    split: dev
    told: "My budget for the new sofa is 900 pounds."
    corrected: "Having looked around, I'll actually go up to 1,300 for the sofa."
    asked: "How much am I prepared to spend on a sofa?"
  - lang: en
    kind: correction
    split: test
    told: "Our home broadband is with Lumenreach."
    corrected: "We left Lumenreach last week and signed up with Fibrewick."
    asked: "Who provides our broadband?"
  - lang: en
    kind: correction
    split: dev
    told: "The groceries get delivered on Thursday evenings."
    corrected: "Friday! Why do I keep saying that?"
    follows: true
    asked: "What day does the grocery delivery come?"
  - lang: en
    kind: correction
    split: test
    told: "Halbrook charges 62 pounds per pallet."
    corrected: "That Halbrook figure I gave you was from the old price list. A pallet is 68."
    asked: "What does Halbrook charge for a pallet?"
  - lang: en
    kind: correction
    split: dev
    told: "We've chosen the oak flooring for the hallway."
    corrected: "In the end we ordered slate tiles for the hall. Wood wouldn't survive the dog."
    asked: "What flooring is going in the hallway?"
  - lang: en
    kind: direct
    split: test
    told: "My favourite restaurant is the Saffron Heron on Bridge Road."
    asked: "What's my favourite restaurant?"
  - lang: en
    kind: direct
    split: dev
    told: "For slides I like a white background with dark green headings."
    asked: "What colours do I like on slides?"
  - lang: en
    kind: direct
    split: test
    told: "Write dates for me as day, month, year, with the month spelled out."
    asked: "How do I want dates written?"
  - lang: en
    kind: direct
    split: test
    told: "I listen to podcasts at 1.4 times speed."
    asked: "What speed do I play podcasts at?"
  - lang: en
    kind: direct
    split: dev
    told: "I sign off work emails with \"Best, Hattie\", never \"Regards\"."
    asked: "How do I sign off my emails?"
  - lang: en
    kind: direct
    split: test
    told: "My favourite flowers are peonies, the pale pink ones."
    asked: "Which flowers are my favourite?"
  - lang: en
    kind: direct
    split: test
    told: "When you give me recipes, use grams and Celsius, not cups."
    asked: "Which units do I want in recipes?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Coriander tastes like soap to me."
    asked: "Which herb can't I stand?"
  - lang: en
    kind: paraphrase
    split: test
    told: "My brain is sharpest before eleven, so I keep mornings free for hard problems."
    asked: "When should I schedule focused work?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "I can't watch anything with gore or jump scares."
    asked: "Would I enjoy a horror film?"
  - lang: en
    kind: paraphrase
    split: test
    told: "I've followed Wexcombe Rovers since I was six, through three relegations."
    asked: "Which football team do I support?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Wool next to my skin makes me itch like mad."
    asked: "Is there a fabric I should avoid in jumpers?"
  - lang: en
    kind: paraphrase
    split: dev
    told: "Throwing pots on the wheel is how I unwind at the weekend."
    asked: "Which craft do I do to relax?"
  - lang: en
    kind: paraphrase
    split: test
    told: "Please don't ever suggest ringing someone if I could message them. Calls make me anxious."
    asked: "How do I feel about using the telephone?"
  - lang: en
    kind: correction
    split: test
    told: "My usual coffee is a flat white with oat milk."
    corrected: "I've gone off milky coffee. Black americano these days."
    asked: "What's my usual coffee order?"
  - lang: en
    kind: correction
    split: test
    told: "I'm vegetarian, so no meat or fish in meal plans."
    corrected: "I've started eating fish again, though still no meat."
    asked: "What diet do I follow?"
  - lang: en
    kind: correction
    split: test
    told: "I like the thermostat at 21 degrees."
    corrected: "Well, 19 really."
    follows: true
    asked: "What temperature do I like the heating set to?"
  - lang: en
    kind: correction
    split: dev
    told: "Send me the weekly summary on Friday afternoons."
    corrected: "I never read the summary on a Friday. Monday at eight would suit me better."
    asked: "When do I want my weekly summary?"
  - lang: en
    kind: correction
    split: test
    told: "Remind me about meetings ten minutes beforehand."
    corrected: "Ten minutes isn't enough warning for meetings. Give me twenty-five."
    asked: "How far ahead do I want meeting reminders?"
  - lang: en
    kind: correction
    split: test
    told: "I read novels on my e-reader."
    corrected: "Actually, I've gone back to paperbacks for fiction. I get enough of screens."
    asked: "What format do I prefer for novels?"
  - lang: en
    kind: correction
    split: dev
    told: "The language I'm learning is Italian."
    corrected: "I've shelved Italian and taken up Portuguese."
    asked: "Which language am I studying?"
  - lang: zh
    kind: direct
    split: dev
    told: "我们部门的报销单要先交给财务的邱敏审核，她签了字才能打款。"
    asked: "报销单交给谁审核？"
  - lang: zh
    kind: direct
    split: test
    told: "和澜拓科技的合同明年六月三十号到期。"
    asked: "澜拓的合同什么时候到期？"
  - lang: zh
    kind: direct
    split: test
    told: "我的工号是 A20857，填表老要用。"
    asked: "我的工号是多少？"
  - lang: zh
    kind: direct
    split: dev
    told: "今年我还剩八天年假，年底前得休完。"
    asked: "我的年假还有几天？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "老板郑总最烦长篇大论，给他看的东西一页纸、结论放最前面。"
    asked: "向领导汇报要注意什么？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "小侯在大阪留过四年学，日语说得跟母语一样。"
    asked: "日本客户来访，哪位同事能当翻译？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "上回那个标没中，是因为我们报价比对手高了一成。"
    asked: "之前竞标失败的原因是什么？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "从下个月起，我每月工资多一千八。"
    asked: "这次加薪涨了多少？"
  - lang: zh
    kind: correction
    split: dev
    told: "部门周会是每周一上午十点。"
    corrected: "周会以后挪到周二下午三点了。"
    asked: "部门周会什么时候开？"
  - lang: zh
    kind: correction
    split: test
    told: "年终总结十二月二十号之前要交。"
    corrected: "说错了，是二十五号。"
    follows: true
    asked: "年终总结的截止日期是哪天？"
  - lang: zh
    kind: correction
    split: test
    told: "星桥项目的负责人是韩立冬。"
    corrected: "更正一下，星桥项目的负责人是陶雨薇，不是韩立冬。"
    asked: "星桥项目谁负责？"
  - lang: zh
    kind: correction
    split: test
    told: "我的工位在十二楼靠窗。"
    corrected: "今天搬到十五楼了，就坐在茶水间旁边。"
    asked: "我的工位在哪儿？"
  - lang: zh
    kind: direct
    split: test
    told: "我妈的生日是农历九月初六，她只过农历。"
    asked: "我妈生日是哪天？"
  - lang: zh
    kind: direct
    split: test
    told: "我老婆晓棠的生日是四月十八号。"
    asked: "晓棠什么时候过生日？"
  - lang: zh
    kind: direct
    split: dev
    told: "女儿朵朵的班主任姓穆，教语文的。"
    asked: "朵朵的班主任是谁？"
  - lang: zh
    kind: direct
    split: test
    told: "我们家的车位是地下二层 B117。"
    asked: "我家车位是几号？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "对门的葛阿姨那里放了一把我家的备用钥匙。"
    asked: "被锁在外面进不了屋，可以找谁？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "朵朵晚上不抱着那只灰兔子就不肯睡。"
    asked: "孩子入睡离不开哪个玩具？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "晓棠念叨那台胶片相机好几个月了，一直没舍得买。"
    asked: "送妻子什么礼物比较好？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "我爸退休以后，天天扛着竿子去河边，一坐就是一下午。"
    asked: "父亲平时有什么爱好？"
  - lang: zh
    kind: correction
    split: dev
    told: "朵朵的钢琴课在周六上午九点。"
    corrected: "老师时间排不开，钢琴课换到周日下午四点了。"
    asked: "朵朵几点上钢琴课？"
  - lang: zh
    kind: correction
    split: dev
    told: "我岳父的生日是十一月二号。"
    corrected: "不对，十二号。"
    follows: true
    asked: "岳父生日是几月几号？"
  - lang: zh
    kind: correction
    split: test
    told: "今年春节我们回我老家襄阳过。"
    corrected: "商量了一下，过年还是去晓棠娘家泉州。"
    asked: "今年春节在哪儿过？"
  - lang: zh
    kind: correction
    split: test
    told: "家里的钟点工每小时四十五块。"
    corrected: "钟点工涨价了，现在五十五。"
    asked: "钟点工一小时多少钱？"
  - lang: zh
    kind: direct
    split: test
    told: "我对头孢过敏，吃了会起一身疹子。"
    asked: "我对什么药过敏？"
  - lang: zh
    kind: direct
    split: dev
    told: "今年体检我的尿酸是 486，偏高。"
    asked: "我体检的尿酸是多少？"
  - lang: zh
    kind: direct
    split: test
    told: "我的眼镜左眼四百度，右眼三百五十度。"
    asked: "我的眼镜度数是多少？"
  - lang: zh
    kind: direct
    split: test
    told: "朵朵的血型是 AB 型，跟她妈一样。"
    asked: "朵朵是什么血型？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "我一喝牛奶就拉肚子，酸奶倒没事。"
    asked: "我是不是乳糖不耐受？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "二〇一八年我因为阑尾炎住院，开了一刀。"
    asked: "我以前做过什么手术？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "下午两点以后喝咖啡，我就会睁眼到天亮。"
    asked: "什么东西会害我失眠？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "我妈膝盖不好，上下楼梯特别吃力。"
    asked: "给母亲租房为什么非得有电梯？"
  - lang: zh
    kind: correction
    split: dev
    told: "我爸的降压药每天吃一片。"
    corrected: "复查后医生让我爸把降压药减到半片。"
    asked: "我爸的降压药每天吃多少？"
  - lang: zh
    kind: correction
    split: test
    told: "我约了周三下午去洗牙。"
    corrected: "哦不，是周五。"
    follows: true
    asked: "我哪天去洗牙？"
  - lang: zh
    kind: correction
    split: test
    told: "我的目标体重是七十公斤。"
    corrected: "七十公斤不太现实，先减到七十四再说吧。"
    asked: "我的目标体重是多少？"
  - lang: zh
    kind: correction
    split: test
    told: "我颈椎理疗在青禾康复中心做。"
    corrected: "青禾太远，理疗我转到楼下的社区医院了。"
    asked: "我在哪里做颈椎理疗？"
  - lang: zh
    kind: direct
    split: dev
    told: "我的护照二〇三一年五月到期。"
    asked: "我的护照有效期到什么时候？"
  - lang: zh
    kind: direct
    split: test
    told: "去成都出差我都住锦澜小筑，离客户公司走路五分钟。"
    asked: "成都出差我住哪家酒店？"
  - lang: zh
    kind: direct
    split: test
    told: "公司出差的住宿标准是每晚五百五十元。"
    asked: "出差住宿标准是多少？"
  - lang: zh
    kind: direct
    split: dev
    told: "去大理的机票订单号是 HX73920。"
    asked: "大理机票的订单号是什么？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "坐飞机给我挑过道边上的，我腿长，挤在里面难受。"
    asked: "值机的时候我该选什么座位？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "上次到拉萨，我头疼得吸了三天氧。"
    asked: "我有没有过高原反应？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "这辈子最想亲眼看一次非洲的动物大迁徙。"
    asked: "我梦想中的旅行是什么？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "我们出远门的时候，团子都送到表妹家，她自己也养猫。"
    asked: "假期宠物托给谁照顾？"
  - lang: zh
    kind: correction
    split: dev
    told: "去杭州的高铁是早上八点零五的。"
    corrected: "杭州那趟改签了，十点四十发车。"
    asked: "去杭州的高铁几点开？"
  - lang: zh
    kind: correction
    split: test
    told: "国庆我们打算在大理待五天。"
    corrected: "打错了，七天。"
    follows: true
    asked: "国庆在大理玩几天？"
  - lang: zh
    kind: correction
    split: test
    told: "暑假准备带朵朵去青岛。"
    corrected: "青岛的房太贵，暑假改去威海。"
    asked: "暑假带朵朵去哪里？"
  - lang: zh
    kind: correction
    split: test
    told: "去深圳的航班从 T2 航站楼走。"
    corrected: "刚看了短信，深圳的航班其实是在 T3。"
    asked: "飞深圳要去哪个航站楼？"
  - lang: zh
    kind: direct
    split: test
    told: "订单服务的端口是 8086。"
    asked: "订单服务用哪个端口？"
  - lang: zh
    kind: direct
    split: test
    told: "消息网关监听 9320 端口，只对内网开放。"
    asked: "消息网关的端口是多少？"
  - lang: zh
    kind: direct
    split: dev
    told: "生产数据库每天凌晨三点做全量备份。"
    asked: "生产数据库几点备份？"
  - lang: zh
    kind: direct
    split: test
    told: "我们的提交信息统一用英文写，开头加上模块名。"
    asked: "提交信息有什么规范？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "周五下午一律不许发版，这是出过事故之后定的规矩。"
    asked: "快到周末了还能上线吗？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "库里的金额全部按分存整数，禁止用浮点。"
    asked: "价格字段该选什么数据类型？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "推荐引擎是老裴一个人写的，别人都看不懂。"
    asked: "“猜你喜欢”出了毛病该请教谁？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "上次首页打不开，查出来是缓存的键在同一时刻全部过期了。"
    asked: "那回网站宕机的根因是什么？"
  - lang: zh
    kind: correction
    split: dev
    told: "测试环境的 Redis 端口是 6380。"
    corrected: "测试环境 Redis 迁完了，现在连 6395。"
    asked: "测试环境 Redis 的端口是多少？"
  - lang: zh
    kind: correction
    split: dev
    told: "支付接口的超时设的是三秒。"
    corrected: "啊，记岔了，八秒。"
    follows: true
    asked: "支付接口多久超时？"
  - lang: zh
    kind: correction
    split: test
    told: "应用日志保留十五天。"
    corrected: "更正：应用日志保留六十天，审计要求的。"
    asked: "应用日志保留多久？"
  - lang: zh
    kind: correction
    split: test
    told: "管理后台的前端用的是 Vue。"
    corrected: "管理后台已经整个用 React 重写了。"
    asked: "管理后台用什么前端框架？"
  - lang: zh
    kind: direct
    split: test
    told: "恒砾五金的交货周期是十二天。"
    asked: "恒砾五金多久能交货？"
  - lang: zh
    kind: direct
    split: dev
    told: "柏汐包装的起订量是三千个。"
    asked: "柏汐包装最少起订多少？"
  - lang: zh
    kind: direct
    split: test
    told: "家里的冰箱保修到二〇二八年三月，发票在书房抽屉里。"
    asked: "冰箱保修到什么时候？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "鑫沛塑胶已经被我们拉黑了，连着两批货都有裂纹。"
    asked: "哪家供应商因为质量问题不再合作？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "我每个月存三千，就为了明年换一辆电动车。"
    asked: "我攒钱是想买什么？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "家里没人的话，快递就放小区东门的便利店。"
    asked: "包裹可以让哪里代收？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "阳台留给洗衣机的空当只有六十二厘米。"
    asked: "买滚筒最宽能选多大尺寸？"
  - lang: zh
    kind: correction
    split: dev
    told: "岚屿电子的交货周期是三周。"
    corrected: "岚屿那边说芯片缺货，得五周才能到。"
    asked: "岚屿电子的交期是多长？"
  - lang: zh
    kind: correction
    split: test
    told: "这次给新员工采购二十台笔记本。"
    corrected: "等等，应该是二十六台。"
    follows: true
    asked: "要买多少台笔记本？"
  - lang: zh
    kind: correction
    split: test
    told: "买沙发的预算是六千。"
    corrected: "逛了一圈，六千买不到像样的沙发，加到九千吧。"
    asked: "沙发的预算是多少？"
  - lang: zh
    kind: correction
    split: test
    told: "跟柏汐包装的账期是三十天。"
    corrected: "和柏汐重新谈过了，以后货到六十天再付款。"
    asked: "柏汐包装的账期是多久？"
  - lang: zh
    kind: direct
    split: test
    told: "我最喜欢的餐厅是巷子口那家禾味居。"
    asked: "我最喜欢哪家餐厅？"
  - lang: zh
    kind: direct
    split: dev
    told: "给我做的 PPT 字体统一用黑体，字号别小于二十。"
    asked: "我的 PPT 要用什么字体？"
  - lang: zh
    kind: direct
    split: test
    told: "我听播客习惯开一点五倍速。"
    asked: "我听播客用几倍速？"
  - lang: zh
    kind: paraphrase
    split: dev
    told: "菜里只要有香菜，我一口都咽不下去。"
    asked: "点牛肉面时要叮嘱店家别撒什么？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "我晚上十点以后脑子最清楚，难活儿都留到那会儿干。"
    asked: "我哪个时段效率最高？"
  - lang: zh
    kind: paraphrase
    split: test
    told: "血腥的、一惊一乍的片子我都看不了。"
    asked: "恐怖电影适合我吗？"
  - lang: zh
    kind: correction
    split: test
    told: "我平时最爱喝的茶是龙井。"
    corrected: "口误，是碧螺春。"
    follows: true
    asked: "我最爱喝什么茶？"
  - lang: zh
    kind: correction
    split: dev
    told: "每天早上七点给我发新闻摘要。"
    corrected: "七点我还没起呢，摘要八点半再发。"
    asked: "新闻摘要几点发给我？"
  - lang: zh
    kind: correction
    split: test
    told: "我上下班都是开车。"
    corrected: "路上太堵，我现在天天坐地铁去公司。"
    asked: "我平时怎么通勤？"
chatter:
  - "Can you draft an agenda for the budget review?"
  - "Standup ran long again and I missed my coffee."
  - "Make this email to Priya sound less defensive."
  - "I still haven't filed last month's expenses."
  - "What's a polite way to chase an unsigned contract?"
  - "Kwame's demo went down really well today."
  - "Summarise this proposal in five bullet points."
  - "The Cedar room was freezing this afternoon."
  - "Help me write a welcome-back note for Ingrid."
  - "Velmora sent another forty-page questionnaire."
  - "What's the difference between a cost centre and a profit centre?"
  - "Suggest some icebreakers for the offsite that aren't embarrassing."
  - "I have six meetings tomorrow and no lunch break."
  - "Write an out-of-office message for my annual leave."
  - "Tomasz has brought in doughnuts again."
  - "What are good questions to ask in a one-to-one?"
  - "The warehouse migration slides need a better title."
  - "Is it rude to decline a meeting without giving a reason?"
  - "My desk is buried in paper."
  - "Turn these notes into a job advert for an analyst."
  - "That compliance training video was painfully dull."
  - "How do other companies run their intern interviews?"
  - "The lifts in the office are broken again."
  - "Give me a checklist for reviewing a tender document."
  - "Lucian wants feedback on his roadmap by tonight."
  - "Could you proofread this press release?"
  - "I look terrible in my new badge photo."
  - "Explain how salary sacrifice works."
  - "Thanks, that's exactly what I needed."
  - "No, shorter than that."
  - "Write a funny verse for a birthday card."
  - "Theo has lost another school jumper."
  - "What can I cook tonight that the kids will eat?"
  - "Maisie needs help with fractions. How do I explain them?"
  - "Biscuit rolled in something awful at the park."
  - "Callum's working late, so it's just me and the children."
  - "Imogen sent me about thirty photos of her new kitchen."
  - "How many candles can you safely put on a birthday cake?"
  - "Dad keeps forwarding me articles about heat pumps."
  - "Can pizza boxes go in the recycling?"
  - "Draft a thank-you letter to Aunt Rosalind."
  - "What's a good end-of-term gift for a teacher?"
  - "I need rainy-day ideas for a seven-year-old."
  - "How do I get chlorine out of a swimming costume?"
  - "Mum rang and talked for an hour about her neighbours."
  - "Are grapes really dangerous for dogs?"
  - "The babysitter said the kids were angels, which I doubt."
  - "When should I start ordering things for Christmas?"
  - "Tell me a bedtime story about a dragon who can't sleep."
  - "The kitchen tap is dripping. Can I fix it myself?"
  - "How much does it usually cost to get a key cut?"
  - "Traffic at school pickup was ridiculous."
  - "My mother-in-law wants the lemon cake recipe."
  - "Is it normal for a beagle to snore this loudly?"
  - "Arlo has started walking and nothing is safe."
  - "Why do children's shoes wear out so fast?"
  - "Make a chore chart for the four of us."
  - "We watched our wedding video and the kids laughed all the way through."
  - "Actually, never mind, I found it."
  - "Sorry, I meant to paste the other paragraph."
  - "What's the difference between good and bad cholesterol?"
  - "I've been on hold to the GP for twenty-five minutes."
  - "Give me a ten-minute stretch for after a run."
  - "How do antibiotics work?"
  - "My calves are so sore today."
  - "Are electric toothbrushes really better, or do dentists just say that?"
  - "I think I'm getting a cold."
  - "Why do people have different blood types?"
  - "The queue at the pharmacy was out of the door."
  - "Is Pilates or yoga better for posture?"
  - "I dropped a contact lens down the sink this morning."
  - "How much water should an adult drink in a day?"
  - "Explain what the thyroid does in simple terms."
  - "I slept badly, so keep your answers simple."
  - "What should go in a home first aid kit?"
  - "The physio's waiting room has the worst music."
  - "How do marathon runners avoid blisters?"
  - "Can you tell an allergy from an intolerance without a test?"
  - "This spreadsheet is giving me a headache."
  - "What causes cataracts?"
  - "Find me a few high-protein breakfast ideas."
  - "I did eleven thousand steps without trying."
  - "Is the pollen usually bad at this time of year?"
  - "How should old inhalers be disposed of?"
  - "Good morning! What a grey day."
  - "What's worth seeing in Lisbon with children?"
  - "Make me a packing list for a work trip."
  - "Why do passport photos have to be unsmiling?"
  - "The train was cancelled and I'm stuck on the platform."
  - "Do people tip in Copenhagen?"
  - "How much liquid can I take in hand luggage?"
  - "Airport sandwiches are daylight robbery."
  - "Are the midges bad on Mull?"
  - "What does excess mean on a travel insurance policy?"
  - "Write a short, friendly hotel review that I can adapt."
  - "How cold does Oslo get in winter?"
  - "I need a new suitcase, as the wheel has come off mine."
  - "What's the best way to beat jet lag?"
  - "Suggest some games for a long car journey."
  - "Is Glasgow bigger than Edinburgh?"
  - "Flight prices seem to change every time I look."
  - "Can dogs go on ferries as a rule?"
  - "Half term always sneaks up on me."
  - "Convert 85 euros to pounds, roughly."
  - "Draft a complaint to the airline about a damaged bag."
  - "I always come back from conferences with too many tote bags."
  - "Saskia posted some lovely pictures of her allotment."
  - "What should I check before signing for a hire car?"
  - "Explain how split ticketing works on the railways."
  - "I really need a holiday."
  - "Try again, but in plain English."
  - "How do I find out which process is holding a port?"
  - "The billing service code could do with a tidy."
  - "Write a SQL query that finds duplicate orders."
  - "What's the difference between rebase and merge?"
  - "Staging is very slow today."
  - "Review this pull request description for me."
  - "Explain token bucket rate limiting."
  - "I've got forty stale branches to delete."
  - "Why does Python complain about this indentation?"
  - "Write a regex that matches a UK postcode."
  - "How does a TLS handshake work?"
  - "The logs are full of deprecation warnings."
  - "What's the best way to test that a backup restores?"
  - "Should integration tests share a database?"
  - "I got paged twice last night for nothing."
  - "Give me a name for a function that retries with backoff."
  - "Are feature flags a form of technical debt?"
  - "CI has been queueing for half an hour."
  - "Draft release notes from these commit messages."
  - "What does a 502 from a proxy usually mean?"
  - "Yevgenia's talk on graph theory went over my head."
  - "Convert this JSON to YAML."
  - "Which metrics belong on a service dashboard?"
  - "The search results page looks odd on mobile."
  - "Is a session cookie safer than local storage?"
  - "I finally fixed that off-by-one bug."
  - "Help me outline a blameless postmortem."
  - "What does this stack trace mean?"
  - "The inventory API docs are full of typos."
  - "How do I undo my last commit but keep the changes?"
  - "That deploy went smoothly for once."
  - "Correction, I want it as a table rather than a list."
  - "Draft an email asking a supplier for a quote."
  - "What's the difference between lead time and cycle time?"
  - "Norvane sent us a calendar and a box of mints."
  - "Build me a template for comparing vendors."
  - "The Quillon website is down again."
  - "How do I write a purchase order?"
  - "Tarnwick have changed their logo and it's worse."
  - "What does FOB mean on an invoice?"
  - "The dishwasher smells funny. How do I clean the filter?"
  - "Why is toner so expensive?"
  - "Are extended warranties ever worth it?"
  - "The printer has jammed for the third time today."
  - "How do I get felt-tip out of a sofa?"
  - "Add bin bags and lemons to the shopping list."
  - "Is a curved monitor any good for spreadsheets?"
  - "The broadband keeps dropping during video calls."
  - "How high should a standing desk be?"
  - "Halbrook's driver was very helpful this morning."
  - "What are my rights if a parcel arrives broken?"
  - "Work out the VAT on 2,340 pounds."
  - "Eskdell have invited us to tour their factory."
  - "Groceries seem to cost more every week."
  - "What paint colour makes a narrow hallway look bigger?"
  - "How many boxes fit on a standard pallet?"
  - "I must cancel some of these subscriptions."
  - "Somebody has taken all the good pens from the stationery cupboard."
  - "What's that humming noise fridges make?"
  - "My phone battery barely lasts until lunch."
  - "Hang on, someone's at the door."
  - "Recommend a podcast about history."
  - "How do I descale a coffee machine?"
  - "Give me a quick recipe for leftover rice."
  - "These slides have far too many words on them."
  - "Which flowers last longest in a vase?"
  - "What's a good film for a family night in?"
  - "Explain the offside rule to me one more time."
  - "The restaurant last night took an hour to bring the starters."
  - "How do I bleed a radiator?"
  - "I can't get into this novel at all."
  - "What's the hardest language for English speakers to learn?"
  - "Can I freeze fresh herbs?"
  - "My inbox has nine hundred unread emails."
  - "How do I wash a jumper without shrinking it?"
  - "What wine goes with mushroom risotto?"
  - "Remind me to water the tomatoes tonight."
  - "How many days are there between these two dates?"
  - "Put together a playlist for cleaning the house."
  - "Is oat milk better for the planet than almond?"
  - "Who invented the thermostat?"
  - "Give me a crossword hint: seven letters, a kind of boat."
  - "The weekend went by far too quickly."
  - "Why do leaves change colour in autumn?"
  - "What's your favourite word?"
  - "That's all for today, good night."
  - "Translate this menu into English for me."
  - "I burnt the toast and set off the smoke alarm."
  - "Quiz me on European capitals."
  - "帮我把这份周会纪要整理一下。"
  - "报销系统又卡住了，真烦。"
  - "合同里的不可抗力条款是什么意思？"
  - "年终总结怎么写才不像流水账？"
  - "郑总今天心情好像不错。"
  - "帮我写一条休年假时的自动回复。"
  - "星桥项目的群消息太多了，看不过来。"
  - "工位上的绿萝快被我养死了。"
  - "小侯请大家喝奶茶了。"
  - "投标文件一般包括哪几部分？"
  - "工资条上的专项附加扣除是怎么算的？"
  - "这封给客户的邮件语气再客气一点。"
  - "澜拓的人今天迟到了半小时。"
  - "好的，谢谢，就这样。"
  - "帮我想几句生日祝福语。"
  - "朵朵今天又把水杯落在学校了。"
  - "晓棠加班，晚饭我随便对付一口。"
  - "怎么给小学生讲明白分数？"
  - "我妈又转发了一堆养生文章。"
  - "钢琴多久需要调一次音？"
  - "春节的对联帮我拟一副。"
  - "小区里老有人乱占车位。"
  - "给班主任的请假条怎么写？"
  - "团子把纸巾撕得满地都是。"
  - "岳父寄来一箱橙子，吃不完怎么办？"
  - "农历的闰月是怎么定的？"
  - "讲一个适合孩子的睡前故事。"
  - "钥匙插进锁里不好拧，该上什么油？"
  - "不对，我要的是表格，不是列表。"
  - "体检前一天有什么要注意的？"
  - "尿酸和嘌呤是什么关系？"
  - "眼镜老起雾有什么办法？"
  - "洗牙会不会让牙缝变大？"
  - "今天坐太久，颈椎又酸了。"
  - "家用血压计怎么量才准？"
  - "过敏和感冒怎么区分？"
  - "体重秤好像没电了。"
  - "血型真的和性格有关吗？"
  - "医院的号也太难挂了。"
  - "推荐几个在办公室能做的拉伸动作。"
  - "过期的药应该怎么扔？"
  - "牛奶开封后能放几天？"
  - "昨晚楼上太吵，今天有点困。"
  - "帮我列一个出差的行李清单。"
  - "成都有什么不太辣的小吃？"
  - "护照照片可以戴眼镜拍吗？"
  - "高铁上的盒饭越来越贵了。"
  - "大理的紫外线是不是很强？"
  - "充电宝能带上飞机吗？"
  - "杭州这个季节一般穿什么？"
  - "国庆的景点肯定全是人。"
  - "航班延误了一般怎么索赔？"
  - "帮我写一条酒店的好评。"
  - "暑假作业怎么这么多。"
  - "深圳为什么发展得那么快？"
  - "行李箱的轮子坏了一个。"
  - "等等，我先接个电话。"
  - "怎么查端口被哪个进程占用了？"
  - "订单服务的代码该重构了。"
  - "Redis 的两种持久化方式有什么区别？"
  - "帮我写一条查重复数据的 SQL。"
  - "测试环境今天特别慢。"
  - "日志里全是没用的警告。"
  - "增量备份和差异备份有什么不同？"
  - "接口超时重试怎么保证幂等？"
  - "提交错分支了，怎么撤回？"
  - "管理后台这个按钮的文案帮我改改。"
  - "网关和反向代理是一回事吗？"
  - "老裴今天分享的内容挺有意思。"
  - "这段报错是什么意思？"
  - "总算上线了，累死我了。"
  - "前端框架更新得也太快了。"
  - "更正一下，刚才那段话要翻成英文。"
  - "帮我写一封给供应商的询价邮件。"
  - "恒砾五金寄来了新的产品目录。"
  - "交货单和验收单有什么区别？"
  - "柏汐包装的销售又来约饭了。"
  - "冰箱里有异味怎么去除？"
  - "布艺沙发怎么清洗？"
  - "笔记本风扇的声音特别大。"
  - "快递三天没更新物流了。"
  - "做一个采购比价的表格模板。"
  - "专票和普票有什么区别？"
  - "岚屿电子的官网打不开。"
  - "洗衣机脱水的时候晃得厉害。"
  - "这个月花钱又没管住手。"
  - "推荐几个讲历史的播客。"
  - "这份 PPT 的字太多了，帮我精简一下。"
  - "茶叶要不要放冰箱保存？"
  - "昨天那家餐厅排队排了一个钟头。"
  - "最近有什么适合全家看的电影？"
  - "这条新闻帮我概括成三句话。"
  - "地铁口新开了一家面包店。"
  - "番茄炒蛋先放蛋还是先放番茄？"
  - "咖啡渍怎么洗掉？"
  - "周末过得真快。"
  - "出个脑筋急转弯给我。"
  - "今天先到这儿，晚安。"
  - "电动车的电池冬天为什么不耐用？"
  - "胶片和数码拍出来到底差在哪儿？"
