-- The PostgreSQL container runs this through psql at its first start. `countersign migrate` grants the role its rights.
\getenv password SERVICE_PASSWORD
create role countersign login password :'password';
