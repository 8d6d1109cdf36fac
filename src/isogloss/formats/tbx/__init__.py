"""TBX: the form of 2008 (ISO 30042:2008), and TBX-Basic of 2019."""
