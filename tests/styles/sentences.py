"""What the films say and show in each language. A model wrote all of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Sentence:
    text: str
    heading: str
    points: tuple[str, ...] = ()  # a slide's paraphrase
    photo: str = ""


@dataclass(frozen=True)
class Topic:
    title: str
    sentences: tuple[Sentence, ...]


@dataclass(frozen=True)
class Phrasebook:
    monuments: Topic
    talks: tuple[Topic, ...]
    web_app: Topic
    terminal: Topic
    any_monument: Sentence  # fits every photo
    unrelated: tuple[Sentence, ...]  # fits none
    farewells: tuple[str, ...]
    menu: tuple[str, ...]
    columns: tuple[str, ...]
    statuses: tuple[str, str]
    stray_words: tuple[str, ...]
    stray_clauses: tuple[str, ...]
    star: str  # what a voice calls *
    labels: tuple[str, ...]  # of a script, and not for the voice
    emoji: tuple[str, ...]  # their names


def monuments(title: str, *rows: tuple[str, str]) -> Topic:
    photos = ("aqueduct", "chambord", "colosseum", "eiffel", "machu", "wall")
    return Topic(title, tuple(Sentence(*row, photo=photo) for row, photo in zip(rows, photos, strict=True)))


def topic(title: str, *rows: tuple[str, ...]) -> Topic:
    return Topic(title, tuple(Sentence(row[0], row[1], row[2:]) for row in rows))


def bare(*texts: str) -> tuple[Sentence, ...]:
    return tuple(Sentence(text, "") for text in texts)


ENGLISH = Phrasebook(
    monuments=monuments(
        "Built to last",
        ("This Roman aqueduct stands 49 metres high.", "Pont du Gard"),
        ("King Francis built this castle for hunting.", "Château de Chambord"),
        ("In Rome, the Colosseum had 80 entrances.", "The Colosseum, Rome"),
        ("The Eiffel Tower rises high above Paris.", "Eiffel Tower, 1889"),
        ("This Inca city hides in the mountains of Peru.", "Machu Picchu, Peru"),
        ("The Great Wall runs over China's green hills.", "The Great Wall"),
    ),
    talks=(
        topic(
            "Quarterly review",
            ("Our sales grew by 18% this spring.", "Sales", "Up 18% in spring", "Best quarter so far"),
            ("Maria opened two new offices in Dublin.", "Growth", "Dublin: 2 offices", "Led by Maria"),
            ("Next year, we plan to hire 40 engineers.", "What comes next", "40 more engineers", "Hiring from May"),
        ),
        topic(
            "Sleep better",
            ("Most adults need about 8 hours of sleep.", "How much?", "Adults: 7 to 9 hours", "Children need more"),
            ("Keep your bedroom cool, dark and quiet.", "Your bedroom", "Around 18 °C", "No light, no noise"),
            ("And skip the café after three o'clock.", "Caffeine", "Last cup by 3 pm", "Tea counts too"),
        ),
        topic(
            "Rent a bike",
            ("A bike costs 12 euros for the whole day.", "Prices", "€12 a day", "Helmet included"),
            ("The coast path is 35 kilometres long.", "The route", "35 km by the sea", "Mostly flat"),
            ("We have been renting bikes since 1998.", "About us", "Founded in 1998", "A family business"),
        ),
    ),
    web_app=topic(
        "Meet Ledgerly",
        ("The dashboard lists all 24 of your invoices.", "Invoices"),
        ("Click on a customer to see the details.", "Customer details"),
        ("One more click, and the invoice is paid.", "Payment recorded"),
    ),
    terminal=topic(
        "From code to release",
        ("This small program checks every order.", "Check"),
        ("It runs through 120 tests in seconds.", "Test"),
        ("When they all pass, the code is ready.", "Release"),
    ),
    any_monument=Sentence("Crowds of visitors admire this monument every year.", "Open all year"),
    unrelated=bare(
        "Whisk three eggs in a bowl with melted butter.",
        "The cat sleeps on the sofa beside a puppy.",
        "A dentist checks the patient's teeth with a mirror.",
    ),
    farewells=("Thanks for watching", "Subscribe for more", "See you next week"),
    menu=("Overview", "Invoices", "Customers", "Settings"),
    columns=("Number", "Customer", "Amount", "Status"),
    statuses=("Paid", "Pending"),
    stray_words=("window", "yellow", "pocket", "Monday"),
    stray_clauses=("as my brother told me,", "please call us tomorrow,"),
    star="asterisk",
    labels=("Narrator.", "Voiceover.", "Scene one. Narrator."),
    emoji=("smiling face with smiling eyes", "backhand index pointing right", "party popper"),
)

FRENCH = Phrasebook(
    monuments=monuments(
        "Bâtis pour durer",
        ("Cet aqueduc romain mesure 49 mètres de haut.", "Le pont du Gard"),
        ("Un roi de France a fait bâtir ce château.", "Château de Chambord"),
        ("À Rome, le Colisée comptait 80 entrées.", "Le Colisée, Rome"),
        ("La tour Eiffel s'élève au-dessus de Paris.", "Tour Eiffel, 1889"),
        ("Cette cité inca se cache dans les montagnes du Pérou.", "Machu Picchu, Pérou"),
        ("La Grande Muraille serpente sur les collines de Chine.", "La Grande Muraille"),
    ),
    talks=(
        topic(
            "Bilan du trimestre",
            ("Nos ventes ont progressé de 18% cet été.", "Ventes", "+18 % en été", "Un trimestre record"),
            ("Hélène a ouvert deux bureaux à Genève.", "Croissance", "Genève : 2 bureaux", "Équipe d'Hélène"),
            ("L'an prochain, nous recruterons 40 ingénieurs.", "Et ensuite ?", "40 postes à créer", "Dès février"),
        ),
        topic(
            "Mieux dormir",
            ("Un adulte a besoin de 8 heures de sommeil.", "Quelle durée ?", "De 7 à 9 heures", "Plus pour un enfant"),
            ("Gardez votre chambre fraîche, sombre et calme.", "La chambre", "Environ 18 °C", "Ni bruit ni lumière"),
            ("Et évitez le café après le déjeuner.", "La caféine", "Une tasse le matin", "Le thé compte aussi"),
        ),
        topic(
            "Louer un vélo",
            ("Un vélo coûte 12 euros pour la journée.", "Tarifs", "12 € par jour", "Casque fourni"),
            ("La piste fait soixante-quinze kilomètres.", "Le parcours", "75 km de côte", "Presque plat"),
            ("Nous louons des vélos depuis 1998.", "La maison", "Fondée en 1998", "Une affaire de famille"),
        ),
    ),
    web_app=topic(
        "Découvrez Ledgerly",
        ("Le tableau de bord présente vos 24 factures.", "Factures"),
        ("Cliquez sur un client pour voir les détails.", "Fiche du client"),
        ("Encore un clic, et la facture est réglée.", "Paiement enregistré"),
    ),
    terminal=topic(
        "Du code à la livraison",
        ("Ce petit programme vérifie chaque commande.", "Vérifier"),
        ("Il exécute 120 tests en quelques secondes.", "Tester"),
        ("Quand tout réussit, le code est prêt à partir.", "Livrer"),
    ),
    any_monument=Sentence("Chaque année, des foules admirent ce monument.", "Ouvert toute l'année"),
    unrelated=bare(
        "Battez trois œufs dans un bol avec du beurre fondu.",
        "Le chaton dort sur le canapé à côté du chien.",
        "La dentiste examine les dents de son patient.",
    ),
    farewells=("Merci d'avoir regardé", "Abonnez-vous", "À bientôt !"),
    menu=("Aperçu", "Factures", "Clients", "Réglages"),
    columns=("Numéro", "Client", "Montant", "État"),
    statuses=("Réglée", "En attente"),
    stray_words=("fenêtre", "jaune", "poche", "lundi"),
    stray_clauses=("comme mon frère me l'a dit,", "appelez-nous demain matin,"),
    star="astérisque",
    labels=("Narrateur.", "Voix off.", "Scène un. Narrateur."),
    emoji=("visage souriant avec yeux rieurs", "main avec index pointant à droite", "pouce vers le haut"),
)

SPANISH = Phrasebook(
    monuments=monuments(
        "Hechos para durar",
        ("Este acueducto romano mide 49 metros.", "Puente del Gard"),
        ("El rey Francisco mandó construir este castillo.", "Castillo de Chambord"),
        ("En Roma, el Coliseo tenía 80 entradas.", "El Coliseo, Roma"),
        ("La torre Eiffel se alza sobre el cielo de París.", "Torre Eiffel, 1889"),
        ("Machu Picchu se esconde en las montañas de Perú.", "Machu Picchu, Perú"),
        ("La Gran Muralla recorre las colinas de China.", "La Gran Muralla"),
    ),
    talks=(
        topic(
            "Balance del trimestre",
            ("Las ventas crecieron un 18% en otoño.", "Ventas", "+18 % en otoño", "Un trimestre récord"),
            ("María abrió dos oficinas nuevas en Bogotá.", "Expansión", "Bogotá: 2 oficinas", "Dirige María"),
            ("El próximo año, buscaremos 40 ingenieros.", "¿Y después?", "40 puestos más", "Desde mayo"),
        ),
        topic(
            "Duerme mejor",
            ("Un adulto necesita unas 8 horas de sueño.", "¿Cuánto?", "De 7 a 9 horas", "Los niños, más"),
            ("Mantén tu habitación fresca, oscura y tranquila.", "Tu cuarto", "Unos 18 °C", "Sin luz ni ruido"),
            ("¿Y el café? Mejor tomarlo por la mañana.", "La cafeína", "Solo antes de comer", "El té también cuenta"),
        ),
        topic(
            "Alquila una bici",
            ("Una bicicleta cuesta 12 euros al día.", "Precios", "12 € al día", "Con casco"),
            ("La ruta tiene treinta y cinco kilómetros.", "La ruta", "35 km de costa", "Casi llana"),
            ("Alquilamos bicicletas desde 1998.", "Quiénes somos", "Desde 1998", "Un negocio familiar"),
        ),
    ),
    web_app=topic(
        "Conoce Ledgerly",
        ("El panel muestra tus 24 facturas del mes.", "Facturas"),
        ("Haz clic en un cliente para ver sus detalles.", "Ficha del cliente"),
        ("Con un botón más, la factura está pagada.", "Pago registrado"),
    ),
    terminal=topic(
        "Del código a la entrega",
        ("Este pequeño programa revisa cada pedido.", "Revisar"),
        ("Ejecuta 120 pruebas en pocos segundos.", "Probar"),
        ("Cuando todas pasan, el código está listo.", "Entregar"),
    ),
    any_monument=Sentence("Cada año, miles de viajeros admiran este monumento.", "Abierto todo el año"),
    unrelated=bare(
        "Bate tres huevos en un cuenco con mantequilla.",
        "El gatito duerme en el sofá junto al perro.",
        "La dentista revisa los dientes de su paciente.",
    ),
    farewells=("Gracias por vernos", "¡Suscríbete!", "Hasta la próxima"),
    menu=("Resumen", "Facturas", "Clientes", "Ajustes"),
    columns=("Número", "Cliente", "Importe", "Estado"),
    statuses=("Pagada", "Pendiente"),
    stray_words=("ventana", "amarillo", "bolsillo", "lunes"),
    stray_clauses=("como me dijo mi hermano,", "llámanos mañana por la tarde,"),
    star="asterisco",
    labels=("Narrador.", "Voz en off.", "Escena uno. Narrador."),
    emoji=("cara feliz con ojos sonrientes", "dorso de mano con índice a la derecha", "pulgar hacia arriba"),
)

PHRASEBOOKS = {"en": ENGLISH, "fr": FRENCH, "es": SPANISH}
