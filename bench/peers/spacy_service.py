"""spaCy behind FastAPI, answering as `mixtag serve` does. Needs fastapi and uvicorn[standard]."""

import spacy
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from pydantic import BaseModel

# The entity recognizer has its own encoder, so nothing else need run.
nlp = spacy.load("en_core_web_lg", enable=["ner"])
app = FastAPI()


class Request(BaseModel):
    texts: list[str]


def entities(doc):
    return [{"text": e.text, "label": e.label_, "start": e.start_char, "end": e.end_char} for e in doc.ents]


# `async` keeps the work on the event loop, which is quicker here than FastAPI's thread pool.
@app.post("/v1/tag")
async def tag(request: Request):
    return JSONResponse({"results": [{"entities": entities(doc)} for doc in nlp.pipe(request.texts)]})
