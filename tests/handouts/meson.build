# Holds the handouts to the product.
