"""Stories and statements about events and their probabilities."""

from exercises._claims import Claim
from exercises._samples import Words

# Each row and column has its label, and the words for being in it.
TABLES: list[Words] = [
    {"intro": "A company asked all its workers how they travel to work, and noted where they work.", "one": "worker",
     "rows": {"Office": "works in the office", "Factory": "works in the factory"},
     "columns": {"Bus": "comes by bus", "Car": "comes by car", "Bicycle": "comes by bicycle"}},
    {"intro": "A shop counted last month's orders by how they were made and what was bought.", "one": "order",
     "rows": {"Website": "was made on the website", "App": "was made in the app"},
     "columns": {"Books": "was for books", "Clothes": "was for clothes", "Toys": "was for toys"}},
    {"intro": "A college counted its new students by where they live and what they study.", "one": "student",
     "rows": {"On campus": "lives on campus", "In town": "lives in town"},
     "columns": {"Law": "studies law", "Economics": "studies economics", "Biology": "studies biology"}},
]  # fmt: skip

TESTS: list[Words] = [
    {"intro": "A clinic tests people for a disease.", "all": "people", "one": "person",
     "real": "have the disease", "clear": "do not have it", "alarm": "test positive",
     "is_real": "has the disease", "is_alarm": "tests positive"},
    {"intro": "An insurance company's software checks claims.", "all": "claims", "one": "claim",
     "real": "are false", "clear": "are honest", "alarm": "get a warning",
     "is_real": "is false", "is_alarm": "gets a warning"},
    {"intro": "A camera checks the parts that a factory makes.", "all": "parts", "one": "part",
     "real": "are faulty", "clear": "are good", "alarm": "are rejected",
     "is_real": "is faulty", "is_alarm": "is rejected"},
]  # fmt: skip

CLAIMS = [
    Claim("exclusive", "Two events are each possible, but cannot both happen. Then they are ___.", "dependent",
          "independent", "If one happens, the probability of the other falls to zero. So they are dependent."),
    Claim("complement", r"$P(A \mid B) + ___ = 1$.", r"P(\text{not } A \mid B)",
          r"P(A \mid \text{not } B)", "Probabilities add up to 1 only when they have the same condition."),
    Claim("product", r"$P(A \text{ and } B) = P(A \mid B) \times ___$.", "P(B)", "P(A)",
          "First $B$ must happen, and then $A$ given $B$. So multiply by $P(B)$."),
    Claim("rarer", "If a disease becomes rarer and the test stays the same, a ___ share of positive results are false.",
          "larger", "smaller", "There are fewer true positives, and slightly more false ones."),
    Claim("independent", r"If $A$ and $B$ are independent, $P(A \mid B)$ must equal ___.", "$P(A)$", "$P(B)$",
          "Independence means that learning $B$ does not change the probability of $A$."),
    Claim("both", r"$P(A \text{ and } B)$ is never ___ than $P(A \mid B)$.", "larger", "smaller",
          r"It is $P(A \mid B)$ times $P(B)$, and $P(B)$ is at most 1."),
]  # fmt: skip
